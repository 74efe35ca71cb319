import { redactEvent } from "../../verbs/redact.ts";
import { command } from "../command.ts";
import { required, text } from "../flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    target: required(text("EVENT", "The event, as `pr show` lists it")),
    reason: text("TEXT", "Why; this stays readable"),
    ...pullFlags,
  },
  details: "The event then counts for nothing, and every replica that syncs deletes its bytes.",
  example: "waymark pr redact 0194f59d --target 0194f5a0 --reason leaked",
  async run(call) {
    const { target } = await onPull(
      call,
      (workspace, id) => redactEvent(workspace, "pr", id, call.flags),
    );
    call.terminal.print(`Redacted ${target}`);
  },
});
