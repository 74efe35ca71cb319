import { answerDecision } from "../../verbs/session/decisions.ts";
import { json, required, text } from "../flags.ts";
import { hubCommand, textOrInput, writeFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: {
    ...writeFlags,
    decision: required(text("ID", "The decision, from `session decisions`")),
    chose: required(text("TEXT", "The answer; it need not be one of the options")),
    note: text("TEXT", "Why; - reads it from stdin"),
    session: text("ID", "The session that asked (default: the one where it is open)"),
    json,
  },
  details: "Any member but the asker may answer. The agent is told to act on an answer only if\n" +
    "its signer holds hub.approve.",
  example: "waymark session answer --decision 0198f2ad --chose yes",
  async run({ workspace, flags, terminal }) {
    const note = await textOrInput(flags.note, terminal);
    const answered = await answerDecision(workspace, { ...flags, note });
    terminal.show(answered, flags.json, ({ decision, chose }) => `Answered ${decision}: ${chose}`);
    if (answered.instruction) return;
    terminal.note("this key lacks hub.approve, so the agent gets the answer as data only");
  },
});
