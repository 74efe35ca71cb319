import { redactEvent } from "../../verbs/redact.ts";
import { required, text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("task", {
  flags: {
    ...eventFlags,
    target: required(text("EVENT", "The event's id or commit, from `task show`")),
    reason: text("TEXT", "Why; it is kept, so do not repeat the content"),
  },
  details: "Needs hub.redact. The event goes at once here, and on other replicas when they sync.",
  example: "waymark task redact 0198f2aa --target 0198f2ab --reason leaked",
  async run({ workspace, id, flags, terminal }) {
    const redacted = await redactEvent(workspace, "task", id, flags);
    terminal.show(redacted, flags.json, ({ target }) => `Redacted ${target}`);
  },
});
