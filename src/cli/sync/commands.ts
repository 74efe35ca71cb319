import { type CommandEntry, READS, RUNS, WRITES } from "../command.ts";
import { entry } from "../hub_entry.ts";

export const commands: readonly CommandEntry[] = [
  entry(
    "hub enable",
    "Pin a remote's identity, fetch its records, and publish to it from now on",
    () => import("./enable.ts"),
  ),
  entry("hub disable", "Stop syncing with a remote", () => import("./disable.ts")),
  entry(
    "hub sync",
    "Fetch, join and push records, over a hub or any git remote",
    () => import("./sync.ts"),
  ),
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
