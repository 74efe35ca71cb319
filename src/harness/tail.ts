import { stat } from "../files.ts";
import type { Item } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import type { LiveTranscript } from "./adapter.ts";
import { entriesOf } from "./records.ts";
import { openSource } from "./source.ts";

const TAIL_BYTES = 128 * 1024;

/** What the end of a transcript says, repeats included. It costs the same at any length. */
export function tailItems(
  { agent, path }: Pick<LiveTranscript, "agent" | "path">,
  bytes: number = TAIL_BYTES,
): Item[] {
  if (!stat(path)) return [];
  const source = openSource(path);
  const start = { offset: Math.max(0, source.size - bytes), line: 0 };
  return entriesOf(source, start)
    .flatMap(({ record }) => record ? ADAPTERS[agent].view(record) : [])
    .toArray();
}

/** The agent's last words, if they are near the end. */
export function lastReply(live: Pick<LiveTranscript, "agent" | "path">): string | undefined {
  return tailItems(live).flatMap((item) => item.kind === "reply" && item.text || []).at(-1);
}
