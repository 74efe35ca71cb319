import { reparentTask } from "../../verbs/task/write.ts";
import { text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("task", {
  flags: { ...eventFlags, parent: text("TASK", "The task to file it under (default: none)") },
  details: "A release or an epic is just a task that others are filed under.",
  example: "waymark task reparent 0198f2aa --parent 0198e100",
  async run({ workspace, id, flags, terminal }) {
    const filed = await reparentTask(workspace, id, flags);
    const { task, parent } = filed;
    terminal.show(
      filed,
      flags.json,
      () => parent ? `Filed ${task} under ${parent}` : `Detached ${task}`,
    );
  },
});
