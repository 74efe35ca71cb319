import { reviewPull } from "../../verbs/pull/review.ts";
import { choice, required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    decision: required(choice(["approve", "reject", "comment"], "The verdict")),
    head: text("REV", "The commit that was reviewed (default: the present head)"),
    body: text("TEXT", "What to say; - reads stdin"),
    ...pullFlags,
  },
  details: "Prints the review's id. Nobody can approve what they opened or proposed.",
  example: "waymark pr review --pr 0194f59d --decision approve --head 89ab12c",
  async run({ workspace, id, flags, terminal }) {
    const body = await textOrInput(flags.body, terminal);
    terminal.print(await reviewPull(workspace, id, { ...flags, body }));
  },
});
