import { type CommandEntry, CONNECTS } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "pr open",
    brief: "Propose a commit for a branch",
    needs: CONNECTS,
    load: () => import("./open.ts"),
  },
  {
    name: "pr list",
    brief: "List pull requests",
    needs: CONNECTS,
    load: () => import("./list.ts"),
  },
  {
    name: "pr show",
    brief: "Show a pull request, and what still blocks its merge",
    needs: CONNECTS,
    load: () => import("./show.ts"),
  },
  {
    name: "pr update",
    brief: "Change a pull request's head, title, description or base",
    needs: CONNECTS,
    load: () => import("./update.ts"),
  },
  {
    name: "pr review",
    brief: "Approve, reject or comment on a head",
    needs: CONNECTS,
    load: () => import("./review.ts"),
  },
  {
    name: "pr dismiss",
    brief: "Take a review out of the count",
    needs: CONNECTS,
    load: () => import("./dismiss.ts"),
  },
  {
    name: "pr check",
    brief: "Report a check of a head",
    needs: CONNECTS,
    load: () => import("./check.ts"),
  },
  {
    name: "pr comment",
    brief: "Start a thread",
    needs: CONNECTS,
    load: () => import("./comment.ts"),
  },
  {
    name: "pr reply",
    brief: "Add to a thread",
    needs: CONNECTS,
    load: () => import("./reply.ts"),
  },
  {
    name: "pr resolve",
    brief: "Mark a thread as settled",
    needs: CONNECTS,
    load: () => import("./resolve.ts"),
  },
  {
    name: "pr reopen-thread",
    brief: "Mark a thread as unsettled again",
    needs: CONNECTS,
    load: () => import("./reopen_thread.ts"),
  },
  {
    name: "pr merge",
    brief: "Merge a pull request into its base",
    needs: CONNECTS,
    load: () => import("./merge.ts"),
  },
  {
    name: "pr close",
    brief: "Close a pull request unmerged",
    needs: CONNECTS,
    load: () => import("./close.ts"),
  },
  {
    name: "pr reopen",
    brief: "Undo a close",
    needs: CONNECTS,
    load: () => import("./reopen.ts"),
  },
  {
    name: "pr redact",
    brief: "Delete one event's content for good",
    needs: CONNECTS,
    load: () => import("./redact.ts"),
  },
];
