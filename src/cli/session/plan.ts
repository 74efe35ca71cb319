import { planSession } from "../../verbs/session/write.ts";
import { json, required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("session", {
  flags: { ...eventFlags, plan: required(text("TEXT", "The plan; - reads it from stdin")), json },
  example: 'waymark session plan 0198f2aa --plan "Back off exponentially, at most five times"',
  async run({ workspace, id, flags, terminal }) {
    const plan = await textOrInput(flags.plan, terminal);
    terminal.show(await planSession(workspace, id, { plan }), flags.json, ({ id }) => id);
  },
});
