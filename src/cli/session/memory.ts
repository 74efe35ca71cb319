import { distillMemory, frameMemory, showMemory } from "../../verbs/memory/memory.ts";
import { json, toggle } from "../flags.ts";
import { hubCommand, readFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: {
    ...readFlags,
    distill: toggle("Also keep it as a git note"),
    framed: toggle("Frame it as data, to go into a model's context"),
    json,
  },
  details: "It is made from the signed sessions each time, so it is never stale.",
  example: "waymark memory show --framed",
  async run({ workspace, flags, terminal }) {
    const memory = await (flags.distill ? distillMemory : showMemory)(workspace);
    terminal.show(memory, flags.json, flags.framed ? frameMemory : ({ text }) => text);
    if (memory.entries.length > 0) return;
    terminal.note(
      'nothing is learned yet: `waymark session produce --note "gotcha: …"` adds to it',
    );
  },
});
