import { claimTask } from "../../verbs/task/claim.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags, ttl } from "./flags.ts";

export default logCommand("task", {
  flags: { ...eventFlags, ttl },
  details: "Exits 3 if another key holds it. In a clone that syncs, the remote decides who wins.",
  example: "waymark task claim 0198f2aa --ttl 30m",
  async run({ workspace, id, flags, terminal }) {
    const askedAt = new Date(performance.timeOrigin);
    const claimed = await claimTask(workspace, id, { ttl: flags.ttl, askedAt });
    terminal.show(claimed, flags.json, ({ task }) => `Claimed ${task} for ${flags.ttl}s`);
  },
});
