import { stat } from "../files.ts";
import type { LiveTranscript } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import type { Fields } from "./fields.ts";
import { entriesOf } from "./records.ts";
import { openSource } from "./source.ts";

/** How far back to look, in turn. What is wanted is nearly always within the first. */
const TAIL_BYTES = [8 * 1024, 128 * 1024];

/** What `find` makes of the records at the end of a transcript. It costs the same at any length. */
export function findInTail<T>(path: string, find: (records: Fields[]) => T): T | undefined {
  if (!stat(path)) return undefined;
  const source = openSource(path);
  for (const bytes of TAIL_BYTES) {
    const offset = Math.max(0, source.size - bytes);
    const entries = entriesOf(source, { offset, line: 0 });
    const found = find(entries.flatMap(({ record }) => record ? [record] : []).toArray());
    if (found || offset === 0) return found;
  }
}

/** The words of the last prompt or reply, if that is near the end. */
export function lastWords(
  { agent, path }: Pick<LiveTranscript, "agent" | "path">,
  kind: "prompt" | "reply",
): string | undefined {
  return findInTail(path, (records) =>
    records.flatMap((record) => ADAPTERS[agent].view(record))
      .flatMap((item) => item.kind === kind && item.text || []).at(-1));
}
