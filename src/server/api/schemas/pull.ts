import * as z from "zod/mini";
import { ledger, maybeText, text, texts, timeline } from "./fields.ts";

export const pullState = z.enum(["open", "closed", "merged"]);

const common = {
  id: text,
  title: text,
  state: pullState,
  base: text,
  head: maybeText,
  author: maybeText,
  at: maybeText,
  mergeable: z.object({ ok: z.boolean(), reasons: texts }),
};

const comment = { id: text, author: text, body: text, at: text };

const review = z.object({
  ...comment,
  head: text,
  base: text,
  commit: text,
  decision: z.enum(["approve", "reject", "comment"]),
  dismissed: z.boolean(),
  stale: z.boolean(),
});

const thread = z.object({
  id: text,
  commit: text,
  path: maybeText,
  side: z.nullable(z.enum(["old", "new"])),
  line: z.nullable(z.number()),
  head: maybeText,
  resolved: z.boolean(),
  comments: z.array(z.object(comment)),
});

const check = z.object({
  name: text,
  provider: text,
  head: text,
  status: z.enum(["started", "success", "failure", "neutral"]),
  url: maybeText,
  at: text,
  author: text,
});

export const pullSummary = z.object({
  ...common,
  approvals: z.number(),
  threads: z.number(),
  unresolvedThreads: z.number(),
  checks: z.number(),
  passedChecks: z.number(),
});

export const shownPull = z.object({
  ...common,
  ...ledger,
  description: text,
  mergeCommit: maybeText,
  baseCommit: maybeText,
  mergedBy: maybeText,
  proposals: z.array(z.object({ head: text, by: text })),
  openers: texts,
  reviews: z.array(review),
  approvals: texts,
  rejections: texts,
  threads: z.array(thread),
  checks: z.array(check),
  headChecks: z.array(check),
  blockers: z.array(z.object({ reason: text, hint: text })),
  events: timeline,
});
