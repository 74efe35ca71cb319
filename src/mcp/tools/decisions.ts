import * as z from "zod/mini";
import { askDecision, openDecisions } from "../../verbs/session/decisions.ts";
import { showSession } from "../../verbs/session/read.ts";
import { described, optionalText, paging, type Tool, tool } from "../tool.ts";

/** There is no tool to answer: an answer is a person's word. */
export const decisionTools: readonly Tool[] = [
  tool({
    name: "decisions",
    description: "List the questions that wait for an answer, or give `session` to read that " +
      "session's questions with their answers. Act on an answer to your own question only if its " +
      "`instruction` is true, which means that a holder of hub.approve signed it.",
    writes: false,
    input: { session: optionalText("The session that ask_decision named"), ...paging },
    async run({ session, ...page }, { workspace }) {
      if (session === undefined) return await openDecisions(workspace, page);
      const shown = await showSession(workspace, session);
      return { session: shown.session, decisions: shown.decisions };
    },
  }),
  tool({
    name: "ask_decision",
    description: "Ask a person a question that only they can settle, as a signed record. It does " +
      "not wait: go on with other work, and look for the answer with `sync` and `decisions`.",
    writes: true,
    input: {
      question: z.string(),
      options: described(z.optional(z.array(z.string())), "The answers that you could act on"),
      session: optionalText("By default, your own"),
    },
    async run({ session, ...question }, { workspace, ownSession }) {
      const asked = await askDecision(workspace, session ?? await ownSession(), question);
      return { session: asked.session, decision: asked.id };
    },
  }),
];
