import { openTask } from "../../verbs/task/write.ts";
import { json, list, required, text } from "../flags.ts";
import { hubCommand, textOrInput, writeFlags } from "../hub_flags.ts";
import { parent } from "./flags.ts";

export default hubCommand({
  flags: {
    ...writeFlags,
    title: required(text("TEXT", "What needs doing, in a line")),
    description: text("TEXT", "More about it; - reads it from stdin"),
    ref: list(text("REF", "A branch that it concerns")),
    pull: list(text("ID", "A pull request that it concerns")),
    parent: parent("The task to file it under"),
    json,
  },
  example: 'waymark task open --title "Retry failed uploads"',
  async run({ workspace, flags, terminal }) {
    const description = await textOrInput(flags.description, terminal);
    const options = { ...flags, description, refs: flags.ref, pulls: flags.pull };
    terminal.show(await openTask(workspace, options), flags.json, ({ task }) => task);
  },
});
