import { oneLine } from "../../text.ts";
import { nextTask } from "../../verbs/task/claim.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { workspaceFor, writeFlags } from "../hub_flags.ts";
import { parent, ttl } from "./flags.ts";

export default command({
  args: "[REPO]",
  flags: { ...writeFlags, parent: parent("Only a task that is filed under this"), ttl, json },
  details: "Prints its id, or with --json the whole task. Exits 3 if none is free.",
  example: "task=$(waymark task next --ttl 30m)",
  async run(call) {
    const { flags, terminal } = call;
    using workspace = workspaceFor(call);
    const claimed = await nextTask(workspace, flags);
    terminal.show(claimed, flags.json, ({ task }) => task);
    if (!flags.json) terminal.note(`claimed for ${flags.ttl}s: ${oneLine(claimed.title)}`);
  },
});
