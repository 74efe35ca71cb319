import { type CommandEntry, CONNECTS, RUNS } from "../command.ts";

// Even reading may write the index, and run git for a reftable or partial clone.
export const commands: readonly CommandEntry[] = [
  {
    name: "point save",
    brief: "Save what is new in a conversation as a Point",
    needs: RUNS,
    load: () => import("./save.ts"),
  },
  {
    name: "point resume",
    brief: "Print saved context for an agent, and carry on from it",
    needs: CONNECTS,
    load: () => import("./resume.ts"),
  },
  {
    name: "point show",
    brief: "Show a Point and its conversation",
    needs: RUNS,
    load: () => import("./show.ts"),
  },
  {
    name: "point log",
    brief: "List Points, newest first",
    needs: RUNS,
    load: () => import("./log.ts"),
  },
  {
    name: "point status",
    brief: "Show the current Point Branch, and what is not saved or pushed",
    needs: RUNS,
    load: () => import("./status.ts"),
  },
  {
    name: "point search",
    brief: "Find a text in all Points",
    needs: RUNS,
    load: () => import("./search.ts"),
  },
  {
    name: "point branch",
    brief: "List, make or delete Point Branches",
    needs: RUNS,
    load: () => import("./branch.ts"),
  },
  {
    name: "point switch",
    brief: "Choose the current Point Branch",
    needs: RUNS,
    load: () => import("./switch.ts"),
  },
  {
    name: "point merge",
    brief: "Bring Points into the current Point Branch",
    needs: RUNS,
    load: () => import("./merge.ts"),
  },
  {
    name: "point push",
    brief: "Publish a lineage of Points, with the code if asked",
    needs: CONNECTS,
    load: () => import("./push.ts"),
  },
  {
    name: "point fetch",
    brief: "Get a remote's Points",
    needs: CONNECTS,
    load: () => import("./fetch.ts"),
  },
  {
    name: "point redact",
    brief: "Rewrite Points without an event or a text",
    needs: CONNECTS,
    load: () => import("./redact.ts"),
  },
  {
    name: "point hooks install",
    brief: "Install the post-commit hook",
    needs: RUNS,
    load: () => import("./hooks_install.ts"),
  },
  {
    name: "point hooks status",
    brief: "Show whether commits get their Points",
    needs: RUNS,
    load: () => import("./hooks_status.ts"),
  },
  {
    name: "point hooks uninstall",
    brief: "Remove the post-commit hook",
    needs: RUNS,
    load: () => import("./hooks_uninstall.ts"),
  },
  {
    name: "point _prepare-commit",
    brief: "Set a conversation aside for the next commit",
    needs: RUNS,
    load: () => import("./prepare_commit.ts"),
  },
  {
    name: "point _cancel-commit",
    brief: "Drop what was prepared, after a commit failed",
    needs: RUNS,
    load: () => import("./cancel_commit.ts"),
  },
  {
    name: "point _post-commit",
    brief: "Save the prepared conversation as the commit's Point",
    needs: RUNS,
    load: () => import("./post_commit.ts"),
  },
];
