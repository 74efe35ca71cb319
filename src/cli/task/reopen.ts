import { reopenTask } from "../../verbs/task/write.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("task", {
  flags: eventFlags,
  details: "Only its opener or a repo.admin can.",
  example: "waymark task reopen 0198f2aa",
  async run({ workspace, id, flags, terminal }) {
    const reopened = await reopenTask(workspace, id);
    terminal.show(reopened, flags.json, ({ task }) => `Reopened ${task}`);
  },
});
