import { type CommandEntry, RUNS } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "gc",
    brief: "Compact a repository, and finish its redactions",
    needs: RUNS,
    load: () => import("./gc.ts"),
  },
  {
    name: "fsck",
    brief: "Check a repository's objects, logs and Points",
    needs: RUNS,
    load: () => import("./fsck.ts"),
  },
];
