import { stat } from "../files.ts";
import type { Item } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import type { LiveTranscript } from "./adapter.ts";
import type { Fields } from "./fields.ts";
import { entriesOf } from "./records.ts";
import { openSource } from "./source.ts";

const TAIL_BYTES = 128 * 1024;

/** The records at the end of a transcript, repeats included. It costs the same at any length. */
export function tailRecords(path: string, bytes: number = TAIL_BYTES): Fields[] {
  if (!stat(path)) return [];
  const source = openSource(path);
  const start = { offset: Math.max(0, source.size - bytes), line: 0 };
  return entriesOf(source, start).flatMap(({ record }) => record ? [record] : []).toArray();
}

/** What those records say. */
export function tailItems({ agent, path }: Pick<LiveTranscript, "agent" | "path">): Item[] {
  return tailRecords(path).flatMap((record) => ADAPTERS[agent].view(record));
}

/** The agent's last words, if they are near the end. */
export function lastReply(live: Pick<LiveTranscript, "agent" | "path">): string | undefined {
  return tailItems(live).flatMap((item) => item.kind === "reply" && item.text || []).at(-1);
}
