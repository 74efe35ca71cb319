import { releaseTask } from "../../verbs/task/write.ts";
import { command } from "../command.ts";
import { workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [TASK]",
  flags: eventFlags,
  details: "Only its holder can. A lease that is not given back runs out by itself.",
  example: "waymark task release 0198f2aa",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--task", flags.task);
    using workspace = named.workspace;
    const released = await releaseTask(workspace, named.id);
    terminal.show(released, flags.json, ({ task }) => `Released ${task}`);
  },
});
