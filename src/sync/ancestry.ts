import type { Oid } from "../git/hash.ts";
import { type History, isAncestor } from "../git/walk.ts";

/** Whether `tip` reaches `earlier`. False where either is not a commit that is here. */
export function contains(history: History, tip: Oid, earlier: Oid): boolean {
  const isCommit = (id: Oid): boolean => history.objects.header(id)?.type === "commit";
  return isCommit(tip) && isCommit(earlier) && isAncestor(history, earlier, tip);
}
