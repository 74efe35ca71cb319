import type { CommandEntry } from "../command.ts";
import { entry } from "../hub_entry.ts";

export const commands: readonly CommandEntry[] = [
  entry("pr open", "Propose a commit for a branch", () => import("./open.ts")),
  entry("pr list", "List pull requests", () => import("./list.ts")),
  entry(
    "pr show",
    "Show a pull request, and what still blocks its merge",
    () => import("./show.ts"),
  ),
  entry(
    "pr update",
    "Change a pull request's head, title, description or base",
    () => import("./update.ts"),
  ),
  entry("pr review", "Approve, reject or comment on a head", () => import("./review.ts")),
  entry("pr dismiss", "Take a review out of the count", () => import("./dismiss.ts")),
  entry("pr check", "Report a check of a head", () => import("./check.ts")),
  entry("pr comment", "Start a thread", () => import("./comment.ts")),
  entry("pr reply", "Add to a thread", () => import("./reply.ts")),
  entry("pr resolve", "Mark a thread as settled", () => import("./resolve.ts")),
  entry("pr reopen-thread", "Mark a thread as unsettled again", () => import("./reopen_thread.ts")),
  entry("pr merge", "Merge a pull request into its base", () => import("./merge.ts")),
  entry("pr close", "Close a pull request unmerged", () => import("./close.ts")),
  entry("pr reopen", "Undo a close", () => import("./reopen.ts")),
  entry("pr redact", "Delete one event's content for good", () => import("./redact.ts")),
];
