import { concat, decode, encode } from "../../bytes.ts";
import { readBytes } from "../../files.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { corrupt } from "../object.ts";
import { compareNames } from "../order.ts";
import { isUnchanged, type Stamp, stampOf } from "./stamp.ts";
import type { Ref } from "./store.ts";

const NEWLINE = 0x0a;
const CARET = 0x5e;
/** With no `peeled` trait, git peels a tag itself wherever a `^` line is missing. */
const HEADER = "# pack-refs with: sorted \n";

/**
 * The `packed-refs` file: sorted `id name` lines, each perhaps followed by `^id` for what a tag
 * points to. It is searched in place, so one ref among many thousands costs a few comparisons.
 */
export class PackedRefs {
  #stamp: Stamp = null;
  #body: Uint8Array = new Uint8Array();

  constructor(readonly path: string, readonly hash: HashKind) {}

  /** Reads the file again if it was replaced. */
  refresh(): this {
    const stamp = stampOf(this.path);
    if (!isUnchanged(this.#stamp, stamp)) this.#body = this.#sortedBody(readBytes(this.path));
    this.#stamp = stamp;
    return this;
  }

  get(name: string): Oid | null {
    const start = this.#seek(name);
    const ref = start < this.#body.length ? this.#refAt(start) : undefined;
    return ref?.name === name ? ref.id : null;
  }

  list(prefix: string, except?: string): Ref[] {
    const [start, end] = this.#span(prefix);
    const [gap, resume] = except?.startsWith(prefix) ? this.#span(except) : [end, end];
    const text = decode(this.#body.subarray(start, gap)) + decode(this.#body.subarray(resume, end));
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
      const replaces = start < this.#body.length && this.#refAt(start).name === name;
      const id = changes.get(name);
      parts.push(this.#body.subarray(copied, start), encode(id ? `${id} ${name}\n` : ""));
      copied = replaces ? this.#recordEnd(start) : start;
    }
    return concat([...parts, this.#body.subarray(copied)]);
  }

  #span(prefix: string): [start: number, end: number] {
    return [this.#seek(prefix), this.#seek(`${prefix}\u{10ffff}`)];
  }

  /** Where the first record at or after `name` starts. */
  #seek(name: string): number {
    let low = 0;
    for (let high = this.#body.length; low < high;) {
      const start = this.#recordStart((low + high) >>> 1);
      if (compareNames(this.#refAt(start).name, name) < 0) low = this.#recordEnd(start);
      else high = start;
    }
    return low;
  }

  #recordStart(within: number): number {
    const start = within === 0 ? 0 : this.#body.lastIndexOf(NEWLINE, within - 1) + 1;
    return start > 0 && this.#body[start] === CARET ? this.#recordStart(start - 1) : start;
  }

  #recordEnd(start: number): number {
    const end = this.#body.indexOf(NEWLINE, start) + 1;
    return this.#body[end] === CARET ? this.#recordEnd(end) : end;
  }

  #refAt(start: number): Ref {
    return this.#parse(decode(this.#body.subarray(start, this.#body.indexOf(NEWLINE, start))));
  }

  #parse(line: string): Ref {
    const digits = this.hash.size * 2;
    const id = line.slice(0, digits);
    if (line[digits] !== " " || !isOid(this.hash, id)) {
      throw corrupt(this.path, "a line is not an id and a name");
    }
    return { name: line.slice(digits + 1), id };
  }

  #sortedBody(bytes: Uint8Array = new Uint8Array()): Uint8Array {
    if (bytes.length > 0 && bytes.at(-1) !== NEWLINE) throw corrupt(this.path, "it is cut short");
    const header = bytes.subarray(0, bytes[0] === 0x23 ? bytes.indexOf(NEWLINE) + 1 : 0);
    const body = bytes.subarray(header.length);
    if (body.length === 0 || decode(header).includes(" sorted")) return body;
    const nameOf = (record: string): string =>
      record.slice(this.hash.size * 2, record.indexOf("\n"));
    const records = decode(body).split(/(?<=\n)(?!\^)/);
    return encode(records.sort((a, b) => compareNames(nameOf(a), nameOf(b))).join(""));
  }
}
