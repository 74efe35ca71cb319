import { redactEvent } from "../../verbs/redact.ts";
import { required, text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    target: required(text("EVENT", "The event, as `pr show` lists it")),
    reason: text("TEXT", "Why; this stays readable"),
    ...pullFlags,
  },
  details: "The event then counts for nothing, and every replica that syncs deletes its bytes.",
  example: "waymark pr redact 0194f59d --target 0194f5a0 --reason leaked",
  async run({ workspace, id, flags, terminal }) {
    const { target } = await redactEvent(workspace, "pr", id, flags);
    terminal.print(`Redacted ${target}`);
  },
});
