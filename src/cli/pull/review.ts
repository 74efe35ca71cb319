import { reviewPull } from "../../verbs/pull/review.ts";
import { command } from "../command.ts";
import { choice, required, text } from "../flags.ts";
import { textOrInput } from "../hub_flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    decision: required(choice(["approve", "reject", "comment"], "The verdict")),
    head: text("REV", "The commit that was reviewed (default: the present head)"),
    body: text("TEXT", "What to say; - reads stdin"),
    ...pullFlags,
  },
  details: "Prints the review's id. Nobody can approve what they opened or proposed.",
  example: "waymark pr review --pr 0194f59d --decision approve --head 89ab12c",
  async run(call) {
    const { decision, head } = call.flags;
    const review = { decision, head, body: await textOrInput(call.flags.body, call.terminal) };
    call.terminal.print(await onPull(call, (workspace, id) => reviewPull(workspace, id, review)));
  },
});
