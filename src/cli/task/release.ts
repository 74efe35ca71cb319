import { releaseTask } from "../../verbs/task/write.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("task", {
  flags: eventFlags,
  details: "Only its holder can. A lease that is not given back runs out by itself.",
  example: "waymark task release 0198f2aa",
  async run({ workspace, id, flags, terminal }) {
    const released = await releaseTask(workspace, id);
    terminal.show(released, flags.json, ({ task }) => `Released ${task}`);
  },
});
