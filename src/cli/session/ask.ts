import { askDecision } from "../../verbs/session/decisions.ts";
import { command } from "../command.ts";
import { json, list, required, text } from "../flags.ts";
import { textOrInput, workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: {
    ...eventFlags,
    question: required(text("TEXT", "What must be decided; - reads it from stdin")),
    option: list(text("TEXT", "A possible answer")),
    ref: list(text("REF", "A branch that gives it context")),
    json,
  },
  details: "Prints the id of the decision.",
  example: 'waymark session ask 0198f2aa --question "Drop the v1 API?" --option yes,no',
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    const question = await textOrInput(flags.question, terminal);
    const asked = { question, options: flags.option, refs: flags.ref };
    terminal.show(await askDecision(workspace, named.id, asked), flags.json, ({ id }) => id);
  },
});
