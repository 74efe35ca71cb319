import { viewOf } from "../../bytes.ts";
import { readAt } from "../../files.ts";
import type { HashKind, Oid } from "../hash.ts";
import { corrupt } from "../object.ts";

const SIGNATURE = 0xff744f63;
const TABLES_START = 8 + 256 * 4;
const LARGE_OFFSET = 0x80000000;

/** The objects whose ids share a first byte. */
interface Bucket {
  readonly ids: Uint8Array;
  readonly offsets: DataView;
}

/**
 * A version 2 `.idx` file: running counts by first byte, then sorted ids, checksums, offsets and
 * large offsets. Only the buckets that are asked for are read, so a huge pack opens quickly.
 */
export class PackIndex implements Disposable {
  readonly count: number;
  readonly #file: Deno.FsFile;
  readonly #counts: DataView;
  readonly #buckets: (Bucket | undefined)[] = [];

  constructor(readonly path: string, readonly hash: HashKind) {
    this.#file = Deno.openSync(path);
    try {
      const head = viewOf(this.#read(0, TABLES_START));
      if (head.getUint32(0) !== SIGNATURE || head.getUint32(4) !== 2) {
        throw corrupt(path, "it is not a version 2 pack index");
      }
      this.#counts = head;
      this.count = this.#countBelow(256);
      const least = TABLES_START + this.count * (hash.size + 8) + 2 * hash.size;
      if (this.#file.statSync().size < least) throw corrupt(path, "it is cut short");
    } catch (error) {
      this.#file.close();
      throw error;
    }
  }

  /** Where the object's entry starts in the pack. */
  offsetOf(id: Oid): number | undefined {
    const wanted = Uint8Array.fromHex(id);
    const { ids, offsets } = this.#bucket(wanted[0]);
    const size = this.hash.size;
    for (let low = 0, high = ids.length / size; low < high;) {
      const middle = (low + high) >>> 1;
      let order = 0;
      for (let at = 1; at < size && order === 0; at++) order = ids[middle * size + at] - wanted[at];
      if (order === 0) return this.#widen(offsets.getUint32(middle * 4));
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  /** The ids that start with these hex digits, in order. */
  withPrefix(prefix: string): Oid[] {
    const found: Oid[] = [];
    const last = parseInt(prefix.padEnd(2, "f").slice(0, 2), 16);
    for (let first = parseInt(prefix.padEnd(2, "0").slice(0, 2), 16); first <= last; first++) {
      const { ids } = this.#bucket(first);
      for (let at = 0; at < ids.length; at += this.hash.size) {
        const id = ids.subarray(at, at + this.hash.size).toHex();
        if (id.startsWith(prefix)) found.push(id);
      }
    }
    return found;
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }

  #bucket(first: number): Bucket {
    const known = this.#buckets[first];
    if (known) return known;
    const start = this.#countBelow(first);
    const count = this.#countBelow(first + 1) - start;
    if (count < 0 || start + count > this.count) throw corrupt(this.path, "its counts decrease");
    const size = this.hash.size;
    return this.#buckets[first] = {
      ids: this.#read(TABLES_START + start * size, count * size),
      offsets: viewOf(this.#read(TABLES_START + this.count * (size + 4) + start * 4, count * 4)),
    };
  }

  #countBelow(first: number): number {
    return first === 0 ? 0 : this.#counts.getUint32(4 + first * 4);
  }

  #widen(offset: number): number {
    if (offset < LARGE_OFFSET) return offset;
    const at = TABLES_START + this.count * (this.hash.size + 8) + (offset - LARGE_OFFSET) * 8;
    return Number(viewOf(this.#read(at, 8)).getBigUint64(0));
  }

  #read(offset: number, length: number): Uint8Array {
    const bytes = readAt(this.#file, offset, length);
    if (bytes.length < length) throw corrupt(this.path, "it is cut short");
    return bytes;
  }
}
