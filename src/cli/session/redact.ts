import { redactSession } from "../../verbs/session/redact.ts";
import { json, required, text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("session", {
  flags: {
    ...eventFlags,
    target: required(text("EVENT", "The event's id or commit, from `session show`")),
    reason: text("TEXT", "Why; it is kept, so do not repeat the content"),
    json,
  },
  details:
    "Needs hub.redact. The event, any transcript that it names or that quotes it, and its text\n" +
    "in the session's Points go at once here. Other replicas lose the event when they sync.",
  example: "waymark session redact 0198f2aa --target 0198f2ac --reason leaked",
  async run({ workspace, id, flags, terminal }) {
    const redacted = await redactSession(workspace, id, flags);
    terminal.show(redacted, flags.json, ({ target }) => `Redacted ${target}`);
    if (redacted.points.length === 0) return;
    terminal.note(
      `rewrote ${redacted.points.length} Point(s) here; if they were pushed, ` +
        "run `waymark point redact --push`",
    );
  },
});
