import { oneLine } from "../../text.ts";
import { nextTask } from "../../verbs/task/claim.ts";
import { json } from "../flags.ts";
import { hubCommand, writeFlags } from "../hub_flags.ts";
import { parent, ttl } from "./flags.ts";

export default hubCommand({
  flags: { ...writeFlags, parent: parent("Only a task that is filed under this"), ttl, json },
  details: "Prints its id, or with --json the whole task. Exits 3 if none is free.",
  example: "task=$(waymark task next --ttl 30m)",
  async run({ workspace, flags, terminal }) {
    const claimed = await nextTask(workspace, flags);
    terminal.show(claimed, flags.json, ({ task }) => task);
    if (!flags.json) terminal.note(`claimed for ${flags.ttl}s: ${oneLine(claimed.title)}`);
  },
});
