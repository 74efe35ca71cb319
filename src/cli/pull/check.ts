import { reportCheck } from "../../verbs/pull/review.ts";
import { command } from "../command.ts";
import { choice, required, text, withDefault } from "../flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    name: required(text("NAME", "The check; it costs hub.check:NAME")),
    head: required(text("REV", "The commit that was checked")),
    status: required(choice(["started", "success", "failure", "neutral"], "How it stands")),
    provider: withDefault(text("NAME", "What ran it"), "cli"),
    url: text("URL", "Where its output is"),
    ...pullFlags,
  },
  example: "waymark pr check --pr 0194f59d --name test --head HEAD --status success",
  async run(call) {
    await onPull(call, (workspace, id) => reportCheck(workspace, id, call.flags));
  },
});
