import { messageOf, WaymarkError } from "../../errors.ts";
import { type Chunks, inflate, inflateChunks } from "../deflate.ts";
import type { HashKind, Oid } from "../hash.ts";
import { inflateStart } from "../inflater.ts";
import { DamagedPack, type GitObject, type ObjectHeader } from "../object.ts";
import type { ObjectSource } from "../objects/store.ts";
import { BaseCache } from "./base_cache.ts";
import { applyDelta, parseDeltaHeader } from "./delta.ts";
import {
  deflatedBound,
  type DeltaEntry,
  type EntryHeader,
  isDelta,
  MAX_ENTRY_HEADER,
  parseEntryHeader,
} from "./entry.ts";
import { PackIndex } from "./pack_index.ts";
import { CHUNK_BYTES, chunksOf, openBytes, type StoredBytes } from "./stored_bytes.ts";

/** Git makes no chain over 4,095 long, so one longer than this is a loop. */
const ENDLESS_CHAIN = 10_000;

/** Delta bases, shared by all packs so that memory does not grow with their number. */
const bases = new BaseCache<number, GitObject>(32 * 1024 * 1024);
/** Each open pack takes the next range of keys in `bases`, one for each of its bytes. */
let nextKey = 0;

/** What a pack is read from. */
export interface PackFiles {
  readonly data: StoredBytes;
  readonly index: StoredBytes;
  /** When it was written, in milliseconds. */
  readonly modified: number;
}

/** Opens a pack and its index. `stem` is their path without `.pack` or `.idx`. */
export function openPack(stem: string, hash: HashKind): PackFile {
  using opened = new DisposableStack();
  const data = opened.use(openBytes(`${stem}.pack`));
  const index = opened.use(openBytes(`${stem}.idx`));
  const pack = new PackFile(stem, hash, { data, index, modified: data.modified });
  opened.move();
  return pack;
}

/** An open pack. It closes when its opener and everyone who retained it have disposed of it. */
export class PackFile implements ObjectSource, Disposable {
  readonly data: StoredBytes;
  readonly index: PackIndex;
  readonly modified: number;
  readonly #firstKey = nextKey;
  #users = 1;

  constructor(readonly stem: string, readonly hash: HashKind, files: PackFiles) {
    this.data = files.data;
    this.index = new PackIndex(`${stem}.idx`, hash, files.index);
    this.modified = files.modified;
    nextKey += this.data.size;
  }

  has(id: Oid): boolean {
    return this.index.offsetOf(id) !== undefined;
  }

  find(id: Oid): GitObject | undefined {
    return this.#withOffset(id, (offset) => this.#resolve(offset));
  }

  header(id: Oid): ObjectHeader | undefined {
    return this.#withOffset(id, (offset) => {
      let entry = this.entryAt(offset);
      const size = isDelta(entry)
        ? parseDeltaHeader(inflateStart(this.data.peek(offset + entry.length, 512), 32)).size
        : entry.size;
      for (let depth = 0; isDelta(entry); depth++) {
        offset = this.baseOf(entry, offset, depth);
        const known = bases.get(this.#firstKey + offset);
        if (known) return { type: known.type, size };
        entry = this.entryAt(offset);
      }
      return { type: entry.type, size };
    });
  }

  stream(id: Oid): Chunks | undefined {
    return this.#withOffset<Chunks>(id, (offset) => {
      const entry = this.entryAt(offset);
      if (isDelta(entry) || entry.size <= CHUNK_BYTES) return [this.#resolve(offset).bytes];
      return this.#inflating(offset + entry.length, entry.size);
    });
  }

  /** Its ids, or those that start with these hex digits. */
  list(prefix: string = ""): Oid[] {
    return this.index.withPrefix(prefix);
  }

  entryAt(offset: number): EntryHeader {
    return parseEntryHeader(this.data.peek(offset, MAX_ENTRY_HEADER), this.hash);
  }

  /** Where the base of the delta at `offset` is. `depth` is how far down a chain that delta is. */
  baseOf(delta: DeltaEntry, offset: number, depth: number = 0): number {
    if (depth > ENDLESS_CHAIN) throw new Error("a chain of deltas does not end");
    const base = delta.type === "ofs-delta"
      ? offset - delta.distance
      : this.index.offsetOf(delta.base);
    if (base === undefined || base <= 0) throw new Error("a delta's base is missing");
    return base;
  }

  /** What to throw for an error in reading an object: any failure to parse is corruption. */
  damage(id: Oid, error: unknown): WaymarkError {
    if (error instanceof WaymarkError) return error;
    return new DamagedPack(`${this.stem}.pack`, `${messageOf(error)}, reading ${id}`);
  }

  /** Keeps it readable, even if a `gc` removes it, until it is disposed of once more. */
  retain(): this {
    this.#users++;
    return this;
  }

  isOpen(): boolean {
    return this.#users > 0;
  }

  [Symbol.dispose](): void {
    if (--this.#users !== 0) return;
    this.data[Symbol.dispose]();
    this.index.stored[Symbol.dispose]();
    // After a `gc`, most of what is cached will never be asked for again.
    if (this.data.size > CHUNK_BYTES) bases.clear();
  }

  #withOffset<T>(id: Oid, use: (offset: number) => T): T | undefined {
    const offset = this.index.offsetOf(id);
    if (offset === undefined) return undefined;
    try {
      if (offset >= this.data.size) throw new Error("it is cut short");
      return use(offset);
    } catch (error) {
      throw this.damage(id, error);
    }
  }

  #resolve(offset: number): GitObject {
    const deltas: { offset: number; bytes: Uint8Array }[] = [];
    let object = bases.get(this.#firstKey + offset);
    while (!object) {
      const entry = this.entryAt(offset);
      const stored = this.data.peek(offset + entry.length, deflatedBound(entry.size));
      const bytes = inflate(stored, entry.size);
      if (isDelta(entry)) {
        deltas.push({ offset, bytes });
        offset = this.baseOf(entry, offset, deltas.length);
        object = bases.get(this.#firstKey + offset);
      } else {
        object = { type: entry.type, bytes };
        if (deltas.length > 0) bases.set(this.#firstKey + offset, object);
      }
    }
    for (const delta of deltas.reverse()) {
      object = { type: object.type, bytes: applyDelta(object.bytes, delta.bytes) };
      bases.set(this.#firstKey + delta.offset, object);
    }
    return object;
  }

  async *#inflating(start: number, size: number): AsyncGenerator<Uint8Array> {
    using pack = this.retain();
    yield* inflateChunks(chunksOf(pack.data, start, start + deflatedBound(size)));
  }
}
