import * as z from "zod/mini";
import { OUTCOMES } from "../../../hub/kinds/task.ts";
import { ledger, maybeText, text, texts, timeline } from "./fields.ts";

const claim = z.nullable(z.object({ by: text, expiresAt: text }));

export const task = z.object({
  task: text,
  exists: z.boolean(),
  title: text,
  description: text,
  refs: texts,
  pulls: texts,
  parent: maybeText,
  available: z.boolean(),
  claim,
  lease: claim,
  closed: z.nullable(z.object({ outcome: z.enum(OUTCOMES), pulls: texts })),
  sessions: texts,
  ignored: texts,
  ...ledger,
});

export const shownTask = z.extend(task, { children: texts, events: timeline });
