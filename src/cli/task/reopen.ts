import { reopenTask } from "../../verbs/task/write.ts";
import { command } from "../command.ts";
import { workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [TASK]",
  flags: eventFlags,
  details: "Only its opener or a repo.admin can.",
  example: "waymark task reopen 0198f2aa",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--task", flags.task);
    using workspace = named.workspace;
    const reopened = await reopenTask(workspace, named.id);
    terminal.show(reopened, flags.json, ({ task }) => `Reopened ${task}`);
  },
});
