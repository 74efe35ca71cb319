import { viewOf } from "../../bytes.ts";
import type { HashKind, Oid } from "../hash.ts";
import { DamagedPack } from "../object.ts";
import type { StoredBytes } from "./stored_bytes.ts";

/** A signature, then the version. */
export const INDEX_HEADER: Uint8Array = new Uint8Array([0xff, 0x74, 0x4f, 0x63, 0, 0, 0, 2]);
export const INDEX_TABLES_START = INDEX_HEADER.length + 256 * 4;
/** An offset with this bit set is a place in the table of large offsets. */
export const LARGE_OFFSET = 0x80000000;

/** The objects whose ids share a first byte. */
interface Bucket {
  /** The place of the first. */
  readonly start: number;
  readonly ids: DataView;
  readonly offsets: DataView;
}

/** The whole index, by each object's place in the order of ids. */
export interface IndexTables {
  readonly ids: DataView;
  readonly offsets: Float64Array;
  idAt(place: number): Oid;
  crcAt(place: number): number;
}

/** A search asks one pack after another for the same id. */
let soughtId = "";
const sought = new Uint8Array(32);
const soughtView = viewOf(sought);

/**
 * A version 2 `.idx` file: running counts by first byte, then sorted ids, checksums, offsets and
 * large offsets. Only the buckets that are asked for are read, so a huge pack opens quickly.
 */
export class PackIndex {
  readonly count: number;
  readonly #counts: DataView;
  readonly #buckets: (Bucket | undefined)[] = [];

  constructor(readonly path: string, readonly hash: HashKind, readonly stored: StoredBytes) {
    const head = this.#read(0, INDEX_TABLES_START);
    if (INDEX_HEADER.some((byte, at) => head[at] !== byte)) {
      throw new DamagedPack(path, "it is not a version 2 pack index");
    }
    this.#counts = viewOf(head);
    this.count = this.#countBelow(256);
    const least = INDEX_TABLES_START + this.count * (hash.size + 8) + 2 * hash.size;
    if (stored.size < least) throw new DamagedPack(path, "it is cut short");
  }

  /** Where the object's entry starts in the pack. */
  offsetOf(id: Oid): number | undefined {
    if (soughtId !== id) sought.setFromHex(soughtId = id);
    const place = this.placeAt(soughtView, 0);
    if (place === undefined) return undefined;
    const { start, offsets } = this.#bucket(sought[0]);
    return this.#widen(offsets.getUint32((place - start) * 4));
  }

  /** Where the id whose bytes are at `at` comes among the pack's ids. */
  placeAt(source: DataView, at: number): number | undefined {
    const first = source.getUint8(at);
    if (this.#countBelow(first) === this.#countBelow(first + 1)) return undefined;
    const { start, ids } = this.#bucket(first);
    const { size } = this.hash;
    for (let low = 0, high = ids.byteLength / size; low < high;) {
      const middle = (low + high) >>> 1;
      let order = 0;
      for (let word = 0; word < size && order === 0; word += 4) {
        order = ids.getUint32(middle * size + word) - source.getUint32(at + word);
      }
      if (order === 0) return start + middle;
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
      if (this.#countBelow(first) === this.#countBelow(first + 1)) continue;
      const { buffer, byteOffset, byteLength } = this.#bucket(first).ids;
      for (let at = 0; at < byteLength; at += this.hash.size) {
        const id = new Uint8Array(buffer, byteOffset + at, this.hash.size).toHex();
        if (id.startsWith(prefix)) found.push(id);
      }
    }
    return found;
  }

  /** Reads all of it. */
  tables(): IndexTables {
    const { count, hash: { size } } = this;
    const bytes = this.#read(INDEX_TABLES_START, count * (size + 8));
    const view = viewOf(bytes);
    const offsets = new Float64Array(count);
    for (let place = 0; place < count; place++) {
      offsets[place] = this.#widen(view.getUint32(count * (size + 4) + place * 4));
    }
    return {
      ids: view,
      offsets,
      idAt: (place) => bytes.subarray(place * size, (place + 1) * size).toHex(),
      crcAt: (place) => view.getUint32(count * size + place * 4),
    };
  }

  /** The checksum of the pack that it was made for. */
  packChecksum(): Uint8Array {
    return this.#read(this.stored.size - 2 * this.hash.size, this.hash.size);
  }

  #bucket(first: number): Bucket {
    const known = this.#buckets[first];
    if (known) return known;
    const start = this.#countBelow(first);
    const count = this.#countBelow(first + 1) - start;
    if (count < 0 || start + count > this.count) {
      throw new DamagedPack(this.path, "its counts decrease");
    }
    const size = this.hash.size;
    const offsetsStart = INDEX_TABLES_START + this.count * (size + 4);
    return this.#buckets[first] = {
      start,
      ids: viewOf(this.#read(INDEX_TABLES_START + start * size, count * size)),
      offsets: viewOf(this.#read(offsetsStart + start * 4, count * 4)),
    };
  }

  #countBelow(first: number): number {
    return first === 0 ? 0 : this.#counts.getUint32(4 + first * 4);
  }

  #widen(offset: number): number {
    if (offset < LARGE_OFFSET) return offset;
    const largeStart = INDEX_TABLES_START + this.count * (this.hash.size + 8);
    return Number(viewOf(this.#read(largeStart + (offset - LARGE_OFFSET) * 8, 8)).getBigUint64(0));
  }

  #read(offset: number, length: number): Uint8Array {
    const bytes = this.stored.read(offset, length);
    if (bytes.length < length) throw new DamagedPack(this.path, "it is cut short");
    return bytes;
  }
}
