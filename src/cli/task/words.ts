import type { Task } from "../../hub/kinds/task.ts";
import type { Words } from "../hub_words.ts";
import { dim, green, yellow } from "../style.ts";

/** Where a task stands, in a few words. */
export function stateOf({ exists, closed, claim }: Task, { who, when }: Words): string {
  if (!exists) return dim("void");
  if (closed) return dim(closed.outcome);
  return claim
    ? `${yellow("held")} by ${who(claim.by)}, ends ${when(claim.expiresAt)}`
    : green("free");
}
