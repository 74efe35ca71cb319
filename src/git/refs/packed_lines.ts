import { concat, decode, encode } from "../../bytes.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { corrupt } from "../object.ts";
import { compareNames } from "../order.ts";
import type { Ref } from "./store.ts";

export const NEWLINE = 0x0a;
const SPACE = 0x20;
export const CARET = 0x5e;
/** Sorts after whatever can follow a prefix. */
export const LAST = "\u{10ffff}";
/** With no `peeled` trait, git peels a tag itself wherever a `^` line is missing. */
const HEADER = "# pack-refs with: sorted \n";

/**
 * Records of `packed-refs`: sorted `id name` lines, each perhaps followed by `^id` for what a tag
 * points to. They are searched in place, so one ref among many thousands costs a few comparisons.
 */
export class PackedLines {
  readonly #lines: Uint8Array;

  constructor(readonly path: string, readonly hash: HashKind, lines: Uint8Array) {
    this.#lines = lines;
  }

  get(name: string): Oid | null {
    const start = this.#seek(name);
    const ref = start < this.#lines.length ? this.#refAt(start) : undefined;
    return ref?.name === name ? ref.id : null;
  }

  list(prefix: string, except?: string): Ref[] {
    const [start, end] = this.#span(prefix);
    if (start >= end) return [];
    const [gap, resume] = except?.startsWith(prefix) ? this.#span(except) : [end, end];
    const text = decode(this.#lines.subarray(start, gap)) +
      decode(this.#lines.subarray(resume, end));
    const refs: Ref[] = [];
    for (const line of text.split("\n")) {
      if (line !== "" && line[0] !== "^") refs.push(this.#parse(line));
    }
    return refs;
  }

  /** The file's content after these changes, where `null` removes a ref. */
  withChanges(changes: ReadonlyMap<string, Oid | null>): Uint8Array {
    const parts = [encode(HEADER) as Uint8Array];
    let copied = 0;
    for (const name of [...changes.keys()].sort(compareNames)) {
      const start = this.#seek(name);
      const replaces = start < this.#lines.length && this.#refAt(start).name === name;
      const id = changes.get(name);
      parts.push(this.#lines.subarray(copied, start), encode(id ? `${id} ${name}\n` : ""));
      copied = replaces ? this.#recordEnd(start) : start;
    }
    return concat([...parts, this.#lines.subarray(copied)]);
  }

  #span(prefix: string): [start: number, end: number] {
    return [this.#seek(prefix), this.#seek(prefix + LAST)];
  }

  /** Where the first record at or after `name` starts. */
  #seek(name: string): number {
    const wanted = encode(name);
    let low = 0;
    for (let high = this.#lines.length; low < high;) {
      const start = this.#recordStart((low + high) >>> 1);
      if (this.#isBefore(start, wanted)) low = this.#recordEnd(start);
      else high = start;
    }
    return low;
  }

  #isBefore(start: number, name: Uint8Array): boolean {
    const nameStart = start + this.hash.size * 2 + 1;
    if (this.#lines[nameStart - 1] !== SPACE) throw this.#malformed();
    let shared = 0;
    while (shared < name.length && this.#lines[nameStart + shared] === name[shared]) shared++;
    // The newline that ends a name sorts before any byte of one.
    return shared < name.length && this.#lines[nameStart + shared] < name[shared];
  }

  #recordStart(within: number): number {
    const start = within === 0 ? 0 : this.#lines.lastIndexOf(NEWLINE, within - 1) + 1;
    return start > 0 && this.#lines[start] === CARET ? this.#recordStart(start - 1) : start;
  }

  #recordEnd(start: number): number {
    const end = this.#lines.indexOf(NEWLINE, start) + 1;
    return this.#lines[end] === CARET ? this.#recordEnd(end) : end;
  }

  #refAt(start: number): Ref {
    return this.#parse(decode(this.#lines.subarray(start, this.#lines.indexOf(NEWLINE, start))));
  }

  #parse(line: string): Ref {
    const digits = this.hash.size * 2;
    const id = line.slice(0, digits);
    if (line[digits] !== " " || !isOid(this.hash, id)) {
      throw this.#malformed();
    }
    return { name: line.slice(digits + 1), id };
  }

  #malformed(): Error {
    return corrupt(this.path, "a line is not an id and a name");
  }
}
