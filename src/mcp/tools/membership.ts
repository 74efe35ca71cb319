import { syncHub } from "../../verbs/sync/sync.ts";
import { whoami } from "../../verbs/trust/whoami.ts";
import { type Tool, tool } from "../tool.ts";

/** The agent's standing, and its link to the rest of the team. */
export const membershipTools: readonly Tool[] = [
  tool({
    name: "whoami",
    description:
      "What your key may do here: its capabilities and expiry, the budget that is left, " +
      "and which branches take a direct push. Ask before planning how work will land.",
    writes: false,
    input: {},
    run: (_, { workspace }) => whoami(workspace),
  }),
  tool({
    name: "sync",
    description:
      "Exchange tasks, pull requests and sessions with the remote. The other tools read " +
      "this clone, so call it to see new tasks, reviews or answers.",
    writes: true,
    input: {},
    run: async (_, { workspace }) => ({ remotes: await syncHub(workspace) }),
  }),
];
