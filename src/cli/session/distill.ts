import { distillMemory } from "../../verbs/memory/memory.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  details:
    "The note is refs/notes/hub/memory, on the genesis commit. It never leaves this replica.",
  example: "waymark memory distill",
  async run({ workspace, flags, terminal }) {
    terminal.show(await distillMemory(workspace), flags.json, ({ text }) => text);
  },
});
