import { refusal, type WaymarkError } from "../../errors.ts";
import type { ObjectType } from "../object.ts";
import type { EntryHeader } from "../pack/entry.ts";
import {
  INFLATION_ALLOWANCE,
  MAX_BLOB_BYTES,
  MAX_DELTA_BYTES,
  MAX_DELTA_DEPTH,
  MAX_INFLATION_RATIO,
  MAX_STRUCTURE_BYTES,
} from "../pack/limits.ts";

/** How much an incoming pack may inflate to. It is asked before each allocation, not after. */
export class Allowance {
  readonly #total: number;
  #spent = 0;

  constructor(packBytes: number) {
    this.#total = INFLATION_ALLOWANCE + MAX_INFLATION_RATIO * packBytes;
  }

  /** Counts one entry's or object's bytes, and throws if they are too many. */
  spend(kind: EntryHeader["type"] | "delta", size: number): void {
    checkSize(kind, size);
    if ((this.#spent += size) <= this.#total) return;
    throw refusal(
      `the pack inflates to more than ${mebibytes(this.#total)}, the limit for its size`,
      "send the history a part at a time",
    );
  }

  /** Throws if a delta on an object of this type would be too large or too deep. */
  checkDelta(type: ObjectType, size: number, depth: number): void {
    checkSize(type, size);
    if (depth <= MAX_DELTA_DEPTH) return;
    throw refusal(
      `the pack has a chain of more than ${MAX_DELTA_DEPTH} deltas`,
      "run `git repack -a -d -f`, then try again",
    );
  }
}

function checkSize(kind: EntryHeader["type"] | "delta", size: number): void {
  if (kind === "blob") {
    if (size > MAX_BLOB_BYTES) throw tooLarge("a file", MAX_BLOB_BYTES);
  } else if (kind === "commit" || kind === "tree" || kind === "tag") {
    if (size > MAX_STRUCTURE_BYTES) throw tooLarge(`a ${kind}`, MAX_STRUCTURE_BYTES);
  } else if (size > MAX_DELTA_BYTES) throw tooLarge("a delta", MAX_DELTA_BYTES);
}

function tooLarge(what: string, limit: number): WaymarkError {
  return refusal(
    `the pack has ${what} of more than ${mebibytes(limit)}`,
    "keep anything that large out of the history",
  );
}

/** A size, for people. */
export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MiB`;
}
