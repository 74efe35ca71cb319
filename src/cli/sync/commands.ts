import { type CommandEntry, CONNECTS, READS, RUNS, WRITES } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "hub enable",
    brief: "Pin a remote's identity, fetch its records, and publish to it from now on",
    needs: CONNECTS,
    load: () => import("./enable.ts"),
  },
  {
    name: "hub disable",
    brief: "Stop syncing with a remote",
    needs: CONNECTS,
    load: () => import("./disable.ts"),
  },
  {
    name: "hub sync",
    brief: "Fetch, join and push records, over a hub or any git remote",
    needs: CONNECTS,
    load: () => import("./sync.ts"),
  },
  {
    name: "hub status",
    brief: "Show a remote's pinned identity, and what is not yet pushed",
    needs: RUNS,
    load: () => import("./status.ts"),
  },
  {
    name: "hub forget",
    brief: "Drop the identity that is pinned for a URL",
    needs: RUNS,
    load: () => import("./forget.ts"),
  },
  {
    name: "remote add",
    brief: "Have `serve` forward a repository's changes to another hub",
    needs: WRITES,
    load: () => import("./remote_add.ts"),
  },
  {
    name: "remote list",
    brief: "Show the standing remotes, with their lag and last error",
    needs: READS,
    load: () => import("./remote_list.ts"),
  },
  {
    name: "remote remove",
    brief: "Stop forwarding to a standing remote",
    needs: WRITES,
    load: () => import("./remote_remove.ts"),
  },
];
