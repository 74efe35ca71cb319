import { oneLine } from "../../text.ts";
import { type OpenDecision, openDecisions } from "../../verbs/session/decisions.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags, showEither } from "../hub_flags.ts";
import { bold, dim } from "../style.ts";
import { quoted, type Words, wordsFor } from "../hub_words.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  example: "waymark session decisions",
  async run({ workspace, flags, terminal }) {
    const { items } = await openDecisions(workspace);
    const words = await wordsFor(workspace.hub);
    showEither(terminal, flags.json, items, () => {
      if (items.length === 0) return "No decision is waiting.";
      const hint = dim("Answer one with `waymark session answer --decision ID --chose TEXT`.");
      return [...items.map((decision) => describe(decision, words)), hint].join("\n\n");
    });
  },
});

function describe(decision: OpenDecision, { who, when }: Words): string {
  const { id, session, signer, at, question, options } = decision;
  return [
    `${bold(oneLine(id))}  ${who(signer)}  ${when(at)}  ${dim(`session ${session}`)}`,
    quoted(question),
    ...options.map((option) => quoted(`- ${option}`)),
  ].join("\n");
}
