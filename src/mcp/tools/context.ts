import * as z from "zod/mini";
import { frameMemory, showMemory } from "../../verbs/memory/memory.ts";
import { briefingOn, DEFAULT_BUDGET, LEAST_BUDGET, resume } from "../../verbs/point/resume.ts";
import { searchPoints } from "../../verbs/point/search.ts";
import { why } from "../../verbs/provenance/why.ts";
import { produceSession } from "../../verbs/session/write.ts";
import { MAX_BUDGET } from "../limits.ts";
import { described, optionalText, paging, type Tool, tool } from "../tool.ts";

/** What was said and learned before. */
export const contextTools: readonly Tool[] = [
  tool({
    name: "resume",
    description: "Pick up earlier work: a briefing on the saved conversations (Points) that led " +
      "here, the newest in full and older ones in brief. Your conversation then continues from them.",
    writes: true,
    input: {
      points: described(
        z.optional(z.array(z.string())),
        "Point ids or Point Branches, such as origin/master; by default the current ones",
      ),
      budget: described(
        z._default(z.int().check(z.gte(LEAST_BUDGET), z.lte(MAX_BUDGET)), DEFAULT_BUDGET),
        "The most tokens to spend on the briefing",
      ),
    },
    run: async ({ points, budget }, { workspace }) =>
      briefingOn(workspace, await resume(workspace, points), budget),
  }),
  tool({
    name: "search",
    description:
      "Find a literal text, in any letter case, in the prompts, replies and tool calls " +
      "of all saved conversations, newest first. Use it to learn whether something was tried before.",
    writes: false,
    input: { text: z.string(), ...paging },
    run: ({ text, ...page }, { workspace }) => searchPoints(workspace, text, page),
  }),
  tool({
    name: "why",
    description: "Explain a line or a commit: the prompt and reply behind it, and its session, " +
      "decisions, task and pull request. Use it before changing code whose purpose is unclear.",
    writes: false,
    input: { target: described(z.string(), "FILE:LINE, as in src/retry.ts:42, or any revision") },
    run: ({ target }, { workspace }) => why(workspace, target),
  }),
  tool({
    name: "memory",
    description: "What earlier sessions learned about this repository: conventions, gotchas and " +
      "decisions, each with the sessions that said so.",
    writes: false,
    input: {},
    run: async (_, { workspace }) => frameMemory(await showMemory(workspace)),
  }),
  tool({
    name: "remember",
    description:
      "Add one short, lasting lesson to the repository's memory, signed with your key. " +
      "Every later session reads it, so leave out what matters only now.",
    writes: true,
    input: {
      kind: z.enum(["convention", "gotcha", "decision", "friction"]),
      text: z.string().check(z.minLength(1)),
      session: optionalText("By default, your own"),
    },
    run: async ({ kind, text, session }, { workspace, ownSession }) =>
      produceSession(workspace, session ?? await ownSession(), { note: `${kind}: ${text}` }),
  }),
];
