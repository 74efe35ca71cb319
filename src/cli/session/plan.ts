import { planSession } from "../../verbs/session/write.ts";
import { command } from "../command.ts";
import { json, required, text } from "../flags.ts";
import { textOrInput, workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: { ...eventFlags, plan: required(text("TEXT", "The plan; - reads it from stdin")), json },
  example: 'waymark session plan 0198f2aa --plan "Back off exponentially, at most five times"',
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    const plan = await textOrInput(flags.plan, terminal);
    terminal.show(await planSession(workspace, named.id, { plan }), flags.json, ({ id }) => id);
  },
});
