import { distillMemory } from "../../verbs/memory/memory.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO]",
  flags: { ...readFlags, json },
  details:
    "The note is refs/notes/hub/memory, on the genesis commit. It never leaves this replica.",
  example: "waymark memory distill",
  async run(call) {
    using workspace = workspaceFor(call);
    call.terminal.show(await distillMemory(workspace), call.flags.json, ({ text }) => text);
  },
});
