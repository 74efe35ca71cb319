import * as z from "zod/mini";
import { AGENTS, type ResponseUsage, type Usage } from "./adapter.ts";

const usage = { input: z.number(), cached: z.number(), output: z.number() };

/** Where a reading stopped, and what the next needs to carry on. It holds no conversation text. */
export const cursorSchema = z.object({
  version: z.literal(1),
  format: z.enum([...AGENTS, "plain"]),
  session: z.nullable(z.string()),
  offset: z.int().check(z.nonnegative()),
  line: z.int().check(z.nonnegative()),
  fingerprint: z.string(),
  ids: z.object({ made: z.int(), repeats: z.record(z.string(), z.int()) }),
  memo: z.record(z.string(), z.unknown()),
  /** When the transcripts of its sub-agents were last looked for, in milliseconds. */
  lookedAt: z.optional(z.number()),
  /** Everything that the transcript has spent up to here, each response counted once. */
  usage: z.object(usage),
  lastResponse: z.nullable(
    z.object({ ...usage, response: z.string(), model: z.nullable(z.string()) }),
  ),
});
export type Cursor = z.infer<typeof cursorSchema>;

/** Nothing spent. */
export const NO_USAGE: Usage = { input: 0, cached: 0, output: 0 };

/** `total` with `more` added, or with a sign of -1, taken away. */
export function addUsage(total: Usage, more: Usage, sign: 1 | -1 = 1): Usage {
  return {
    input: total.input + sign * more.input,
    cached: total.cached + sign * more.cached,
    output: total.output + sign * more.output,
  };
}

/** Counts a response. Its records follow one another, and the last has the final figures. */
export function countResponse(cursor: Cursor, response: ResponseUsage): void {
  const last = cursor.lastResponse;
  const before = last?.response === response.response ? last : NO_USAGE;
  cursor.usage = addUsage(addUsage(cursor.usage, before, -1), response);
  cursor.lastResponse = response;
}
