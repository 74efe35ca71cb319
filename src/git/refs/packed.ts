import { decode } from "../../bytes.ts";
import { decodeExactly, encodeExactly } from "../../exact_text.ts";
import { ifPresent, readAt, readBytes } from "../../files.ts";
import type { HashKind, Oid } from "../hash.ts";
import { corrupt } from "../object.ts";
import { compareNames } from "../order.ts";
import { CARET, LAST, NEWLINE, PackedLines } from "./packed_lines.ts";
import { isUnchanged, type Stamp, stampOf } from "./stamp.ts";
import type { Ref } from "./store.ts";

/** A short command looks up a few refs. Past this many, reading all of the file is cheaper. */
const FEW_LOOKUPS = 24;
const SMALL_FILE = 64 * 1024;
const PROBE_BYTES = 1024;

/** The `packed-refs` file. */
export class PackedRefs {
  #stamp: Stamp = null;
  #whole?: PackedLines;
  /** The parts that were read before that, by the names that they span. */
  #parts = new Map<string, PackedLines>();

  constructor(readonly path: string, readonly hash: HashKind) {}

  /** Forgets what it has read if the file was replaced. */
  refresh(): this {
    const stamp = stampOf(this.path);
    if (!isUnchanged(this.#stamp, stamp)) [this.#whole, this.#parts] = [undefined, new Map()];
    this.#stamp = stamp;
    return this;
  }

  get(name: string): Oid | null {
    return this.#between(name, name).get(name);
  }

  list(prefix: string, except?: string): Ref[] {
    return this.#between(prefix, prefix + LAST).list(prefix, except);
  }

  /** The file's content after these changes, where `null` removes a ref. */
  withChanges(changes: ReadonlyMap<string, Oid | null>): Uint8Array {
    return this.#all().withChanges(changes);
  }

  /** At least the records from one name to another. */
  #between(first: string, last: string): PackedLines {
    if (this.#whole || this.#parts.size >= FEW_LOOKUPS) return this.#all();
    return this.#parts.getOrInsertComputed(`${first} ${last}`, () => this.#read(first, last));
  }

  #read(first: string, last: string): PackedLines {
    using file = ifPresent(() => Deno.openSync(this.path));
    if (!file) return this.#whole = new PackedLines(this.path, this.hash, new Uint8Array());
    const { size } = file.statSync();
    if (size <= SMALL_FILE) return this.#all(readAt(file, 0, size));
    const header = headerOf(readAt(file, 0, PROBE_BYTES));
    if (!isSorted(header) || readAt(file, size - 1, 1)[0] !== NEWLINE) return this.#all();

    const around = this.#narrow(file, header.length, size, first);
    const [, end] = last === first ? around : this.#narrow(file, around[0], size, last);
    return new PackedLines(this.path, this.hash, readAt(file, around[0], end - around[0]));
  }

  /** Bisects a range of whole records down to a short one, in which the name belongs. */
  #narrow(file: Deno.FsFile, low: number, high: number, name: string): [number, number] {
    while (high - low > 4 * PROBE_BYTES) {
      const middle = Math.floor((low + high) / 2);
      const probe = readAt(file, middle, PROBE_BYTES);
      let start = probe.indexOf(NEWLINE) + 1;
      if (probe[start] === CARET) start = probe.indexOf(NEWLINE, start) + 1;
      const end = probe.indexOf(NEWLINE, start);
      if (start === 0 || end < 0) break;
      const found = decode(probe.subarray(start + this.hash.size * 2 + 1, end));
      if (compareNames(found, name) <= 0) low = middle + start;
      else high = middle + start;
    }
    return [low, high];
  }

  #all(bytes?: Uint8Array): PackedLines {
    return this.#whole ??= new PackedLines(
      this.path,
      this.hash,
      this.#sorted(bytes ?? readBytes(this.path) ?? new Uint8Array()),
    );
  }

  #sorted(bytes: Uint8Array): Uint8Array {
    if (bytes.length > 0 && bytes.at(-1) !== NEWLINE) throw corrupt(this.path, "it is cut short");
    const header = headerOf(bytes);
    const body = bytes.subarray(header.length);
    if (body.length === 0 || isSorted(header)) return body;
    const nameOf = (record: string): string =>
      record.slice(this.hash.size * 2, record.indexOf("\n"));
    const records = decodeExactly(body).split(/(?<=\n)(?!\^)/);
    return encodeExactly(records.sort((a, b) => compareNames(nameOf(a), nameOf(b))).join(""));
  }
}

function headerOf(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, bytes[0] === 0x23 ? bytes.indexOf(NEWLINE) + 1 : 0);
}

function isSorted(header: Uint8Array): boolean {
  return decode(header).includes(" sorted");
}
