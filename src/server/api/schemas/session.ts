import * as z from "zod/mini";
import { ledger, maybeText, text, texts, timeline, usage } from "./fields.ts";

const said = { id: text, signer: text, at: text };

const decision = z.object({
  ...said,
  commit: text,
  question: text,
  options: texts,
  refs: texts,
  chose: maybeText,
  answer: z.nullable(z.object({ ...said, chose: text, note: maybeText, instruction: z.boolean() })),
});

const common = {
  session: text,
  exists: z.boolean(),
  agent: z.nullable(z.object({ kind: text, model: text, harness: text })),
  task: maybeText,
  refs: texts,
  pulls: texts,
  usage: z.object(usage),
};

export const sessionSummary = z.object({
  ...common,
  title: text,
  author: maybeText,
  commits: z.number(),
  decisions: z.object({ total: z.number(), open: z.number() }),
  openDecisions: z.array(decision),
  closed: z.boolean(),
  openedAt: maybeText,
  updatedAt: maybeText,
});

export const shownSession = z.object({
  ...common,
  ...ledger,
  instructions: maybeText,
  participants: texts,
  handovers: z.array(z.object({ ...said, announced: z.boolean() })),
  prompts: z.array(z.object({ ...said, role: text, prompt: text })),
  plans: z.array(z.object({ ...said, plan: text })),
  commits: texts,
  points: texts,
  notes: texts,
  decisions: z.array(decision),
  transcripts: z.array(z.object({ hash: text, size: z.number(), media: text })),
  closed: z.nullable(z.object({ ...said, outcome: maybeText, summary: maybeText })),
  events: timeline,
});

export const memory = z.object({
  sessions: z.number(),
  entries: z.array(z.object({ kind: text, text, observations: z.number(), sessions: texts })),
  text,
});
