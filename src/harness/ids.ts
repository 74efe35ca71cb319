import { sha1 } from "@noble/hashes/legacy.js";
import { encode } from "../bytes.ts";
import { isFields } from "./fields.ts";

/** Repeats are counted within runs of this many ids, so that a cursor stays small. */
const RUN_LENGTH = 10_000;

/** How many ids were made, and how often each content has appeared in the current run. */
export interface IdCounts {
  made: number;
  repeats: Record<string, number>;
}

/** A short name for some content, the same however its JSON was laid out. */
export function digestOf(content: unknown): string {
  return sha1(encode(JSON.stringify(content, withSortedKeys))).subarray(0, 8).toHex();
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}

/**
 * The id of an event that came without one: its content, and which appearance of that content it
 * is. So it survives lines being removed around it, and a second "yes" is not taken for the first.
 */
export function makeId(content: unknown, counts: IdCounts): string {
  if (counts.made % RUN_LENGTH === 0) counts.repeats = {};
  const runStart = counts.made - counts.made % RUN_LENGTH;
  const digest = digestOf(content);
  const repeat = (counts.repeats[digest] ?? 0) + 1;
  counts.repeats[digest] = repeat;
  counts.made++;
  return `${digest}-${runStart + repeat}`;
}
