import { askDecision } from "../../verbs/session/decisions.ts";
import { json, list, required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("session", {
  flags: {
    ...eventFlags,
    question: required(text("TEXT", "What must be decided; - reads it from stdin")),
    option: list(text("TEXT", "A possible answer")),
    ref: list(text("REF", "A branch that gives it context")),
    json,
  },
  details: "Prints the id of the decision.",
  example: 'waymark session ask 0198f2aa --question "Drop the v1 API?" --option yes,no',
  async run({ workspace, id, flags, terminal }) {
    const question = await textOrInput(flags.question, terminal);
    const asked = { question, options: flags.option, refs: flags.ref };
    terminal.show(await askDecision(workspace, id, asked), flags.json, ({ id }) => id);
  },
});
