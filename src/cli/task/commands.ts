import type { CommandEntry } from "../command.ts";
import { entry } from "../hub_entry.ts";

export const commands: readonly CommandEntry[] = [
  entry("task open", "Open a task, and print its id", () => import("./open.ts")),
  entry("task list", "List the tasks that are free, or all", () => import("./list.ts")),
  entry("task show", "Show a task and its history", () => import("./show.ts")),
  entry("task claim", "Take or renew a lease on a task", () => import("./claim.ts")),
  entry("task next", "Claim the oldest free task", () => import("./next.ts")),
  entry("task release", "Give a lease back", () => import("./release.ts")),
  entry("task close", "Close a task, naming what resolved it", () => import("./close.ts")),
  entry("task reopen", "Undo a close", () => import("./reopen.ts")),
  entry("task reparent", "File a task under another", () => import("./reparent.ts")),
  entry("task redact", "Remove an event everywhere", () => import("./redact.ts")),
];
