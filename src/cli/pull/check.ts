import { reportCheck } from "../../verbs/pull/review.ts";
import { choice, required, text, withDefault } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    name: required(text("NAME", "The check; it costs hub.check:NAME")),
    head: required(text("REV", "The commit that was checked")),
    status: required(choice(["started", "success", "failure", "neutral"], "How it stands")),
    provider: withDefault(text("NAME", "What ran it"), "cli"),
    url: text("URL", "Where its output is"),
    ...pullFlags,
  },
  example: "waymark pr check --pr 0194f59d --name test --head HEAD --status success",
  async run({ workspace, id, flags }) {
    await reportCheck(workspace, id, flags);
  },
});
