import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { commitsBetween, mergeBases, type Visit } from "../../git/walk.ts";
import type { Pull } from "../../hub/kinds/pull.ts";
import { baseTip } from "../../verbs/pull/branches.ts";
import { findVisibleCommit } from "../code/visible.ts";
import type { View } from "../site.ts";

/** The code that a pull request proposes. */
export interface Range {
  /** Where it left its base. */
  readonly from: Oid | undefined;
  readonly to: Oid;
  /** Oldest first. */
  readonly commits: readonly Visit[];
}

/** A pull request's range, if its head is here for this visitor to see. */
export function rangeOf(view: View, pull: Pull): Range | undefined {
  const { repo } = view.workspace;
  const to = pull.head && findVisibleCommit(view, pull.head);
  if (!to) return undefined;
  const tip = baseTip(repo, pull.base);
  const base = pull.state === "merged"
    ? baseBeforeMerge(view, pull, to)
    : (tip && findVisibleCommit(view, tip)) ?? undefined;
  const from = base && mergeBases(repo, base, to)[0];
  return { from, to, commits: commitsBetween(repo, [to], base ? [base] : []).reverse() };
}

/** Git+ does not record it. After a fast-forward there, only the head's own change is certain. */
function baseBeforeMerge(
  view: View,
  { baseCommit, mergeCommit }: Pull,
  head: Oid,
): Oid | undefined {
  if (baseCommit) return findVisibleCommit(view, baseCommit);
  const merge = (mergeCommit && findVisibleCommit(view, mergeCommit)) || head;
  return readCommit(view.workspace.repo.objects, merge).parents[0];
}
