import { claimTask } from "../../verbs/task/claim.ts";
import { command } from "../command.ts";
import { workspaceAndId } from "../hub_flags.ts";
import { eventFlags, ttl } from "./flags.ts";

export default command({
  args: "[REPO] [TASK]",
  flags: { ...eventFlags, ttl },
  details: "Exits 3 if another key holds it. In a clone that syncs, the remote decides who wins.",
  example: "waymark task claim 0198f2aa --ttl 30m",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--task", flags.task);
    using workspace = named.workspace;
    const askedAt = new Date(performance.timeOrigin);
    const claimed = await claimTask(workspace, named.id, { ttl: flags.ttl, askedAt });
    terminal.show(claimed, flags.json, ({ task }) => `Claimed ${task} for ${flags.ttl}s`);
  },
});
