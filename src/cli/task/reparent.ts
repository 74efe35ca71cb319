import { reparentTask } from "../../verbs/task/write.ts";
import { command } from "../command.ts";
import { text } from "../flags.ts";
import { workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [TASK]",
  flags: { ...eventFlags, parent: text("TASK", "The task to file it under (default: none)") },
  details: "A release or an epic is just a task that others are filed under.",
  example: "waymark task reparent 0198f2aa --parent 0198e100",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--task", flags.task);
    using workspace = named.workspace;
    const filed = await reparentTask(workspace, named.id, flags);
    const { task, parent } = filed;
    terminal.show(
      filed,
      flags.json,
      () => parent ? `Filed ${task} under ${parent}` : `Detached ${task}`,
    );
  },
});
