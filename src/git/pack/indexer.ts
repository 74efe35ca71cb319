import { nativeZlib } from "../bulk.ts";
import { createHasher, type Oid } from "../hash.ts";
import { encodeHeader, type GitObject, hashObject, type ObjectType } from "../object.ts";
import type { ObjectSource } from "../objects/store.ts";
import { Allowance } from "./allowance.ts";
import { BaseCache } from "./base_cache.ts";
import { checksumOf } from "./checksum.ts";
import { applyDelta, parseDeltaHeader } from "./delta.ts";
import { isDelta, MAX_ENTRY_HEADER, parseEntryHeader } from "./entry.ts";
import { encodePackHeader, PACK_HEADER_BYTES, parsePackHeader } from "./header.ts";
import { inflateEntry, streamEntry } from "./inflate_entry.ts";
import type { NewPack } from "./new_pack.ts";
import { Pace } from "./pace.ts";
import { chunksOf } from "./stored_bytes.ts";

/** A blob above this size is streamed, not held. */
const LARGE_BLOB = 2 * 1024 * 1024;
const CACHE_BYTES = 24 * 1024 * 1024;

export interface IndexOptions {
  /** Where a thin pack's bases are. Those that it needs are appended to it. */
  readonly bases?: ObjectSource;
  /** Sees each object that the pack brings, without `bytes` if it is a large blob. */
  inspect?(id: Oid, type: ObjectType, bytes?: Uint8Array): void;
}

interface Entry {
  readonly offset: number;
  /** Where its deflated data starts, and the size of that once inflated. */
  readonly start: number;
  readonly size: number;
  readonly crc: number;
  /** These are known once the object has been rebuilt. */
  type?: ObjectType;
  base?: Entry;
  depth: number;
}

/**
 * Works out the id of every entry in a pack whose checksum is right, and records it in the pack.
 * Returns the ids of the bases that were borrowed to complete it.
 */
export function indexPack(pack: NewPack, options: IndexOptions = {}): Promise<Oid[]> {
  return new Indexer(pack, options).run();
}

/**
 * One pass inflates every entry, and rebuilds at once each delta whose base is still cached, which
 * is nearly all of them. The others wait, and are then rebuilt depth first from their bases.
 */
class Indexer {
  readonly #pace = new Pace();
  readonly #allowance: Allowance;
  readonly #byOffset = new Map<number, Entry>();
  /** In the order of `pack.ids`. */
  readonly #rebuilt: Entry[] = [];
  /** Deltas, by their base's entry or id. */
  readonly #waiting = new Map<Entry | Oid, Entry[]>();
  readonly #cache = new BaseCache<Entry>(CACHE_BYTES);

  constructor(readonly pack: NewPack, readonly options: IndexOptions) {
    this.#allowance = new Allowance(pack.data.size);
  }

  async run(): Promise<Oid[]> {
    const { data, hash, ids } = this.pack;
    const count = parsePackHeader(data.read(0, PACK_HEADER_BYTES));
    const trailer = data.size - hash.size;
    let offset = PACK_HEADER_BYTES;
    for (let scanned = 0; scanned < count; scanned++) {
      if (offset >= trailer) throw new Error("it has fewer entries than it claims");
      const end = this.#scan(offset);
      offset = typeof end === "number" ? end : await end;
      if (this.#pace.isDue()) await this.#pace.rest();
    }
    if (offset !== trailer) throw new Error("its entries do not end where its checksum starts");

    const borrowed = await this.#pace.run(this.#rebuildWaiting(trailer));
    const [lost] = this.#waiting.keys().filter((base) => typeof base === "string");
    if (lost) throw new Error(`it has a delta on ${lost}, which is missing`);
    if (borrowed.length > 0) {
      data.overwriteStart(encodePackHeader(ids.size));
      data.append(await checksumOf(data, hash, data.size));
    }
    return borrowed;
  }

  /** Takes in the entry at `offset`, and returns where it ends. */
  #scan(offset: number): number | Promise<number> {
    const { data, hash, ids } = this.pack;
    const header = parseEntryHeader(data.read(offset, MAX_ENTRY_HEADER), hash);
    const { type, size } = header;
    const start = offset + header.length;
    this.#allowance.spend(type, size);
    if (type === "blob" && size > LARGE_BLOB) return this.#scanLargeBlob(offset, start, size);

    const { bytes, end } = inflateEntry(data, start, size);
    const entry = this.#entry(offset, start, size, end);
    if (!isDelta(header)) {
      this.#found(entry, { type: header.type, bytes });
      return end;
    }
    const base = header.type === "ofs-delta"
      ? this.#byOffset.get(offset - header.distance)
      : this.#rebuilt[ids.numberOf(header.base) ?? -1] ?? header.base;
    if (base === undefined || base === entry) throw new Error("a delta's base is no earlier entry");
    this.#allowance.spend("delta", parseDeltaHeader(bytes).size);
    if (typeof base === "object" && this.#cache.get(base)) this.#rebuild(entry, base, bytes);
    else if (this.#waiting.has(base)) this.#waiting.get(base)!.push(entry);
    else this.#waiting.set(base, [entry]);
    return end;
  }

  async #scanLargeBlob(offset: number, start: number, size: number): Promise<number> {
    const hasher = createHasher(this.pack.hash, size);
    hasher.update(encodeHeader({ type: "blob", size }));
    const end = await streamEntry(this.pack.data, start, size, (chunk) => hasher.update(chunk));
    this.#record(this.#entry(offset, start, size, end), hasher.digest().toHex(), "blob");
    return end;
  }

  #entry(offset: number, start: number, size: number, end: number): Entry {
    let crc = 0;
    for (const chunk of chunksOf(this.pack.data, offset, end)) crc = nativeZlib().crc32(chunk, crc);
    const entry = { offset, start, size, crc, type: undefined, base: undefined, depth: 0 };
    this.#byOffset.set(offset, entry);
    return entry;
  }

  #found(entry: Entry, { type, bytes }: GitObject): void {
    this.#record(entry, hashObject(this.pack.hash, type, bytes), type, bytes);
    this.#cache.set(entry, { type, bytes });
  }

  #record(entry: Entry, id: Oid, type: ObjectType, bytes?: Uint8Array): void {
    entry.type = type;
    this.pack.record(id, entry.offset, entry.crc);
    this.#rebuilt.push(entry);
    this.options.inspect?.(id, type, bytes);
  }

  #rebuild(entry: Entry, base: Entry, delta: Uint8Array): void {
    entry.base = base;
    entry.depth = base.depth + 1;
    this.#allowance.checkDelta(base.type!, parseDeltaHeader(delta), entry.depth);
    this.#found(entry, { type: base.type!, bytes: applyDelta(this.#content(base), delta) });
  }

  /** The content of an object that was rebuilt before, from the nearest base still cached. */
  #content(entry: Entry): Uint8Array {
    const chain: Entry[] = [];
    let object: GitObject | undefined;
    for (let link: Entry | undefined = entry; link && !object; link = link.base) {
      object = this.#cache.get(link);
      if (!object) chain.push(link);
    }
    for (const link of chain.reverse()) {
      this.#allowance.spend("delta", link.size);
      const stored = inflateEntry(this.pack.data, link.start, link.size).bytes;
      if (object) this.#allowance.spend("delta", parseDeltaHeader(stored).size);
      object = { type: link.type!, bytes: object ? applyDelta(object.bytes, stored) : stored };
      this.#cache.set(link, object);
    }
    return object!.bytes;
  }

  *#rebuildWaiting(trailer: number): Generator<void, Oid[]> {
    const { data, ids } = this.pack;
    for (let number = 0; number < ids.size && this.#waiting.size > 0; number++) {
      yield* this.#rebuildFrom(number);
    }
    const borrowed: Oid[] = [];
    for (const id of this.#waiting.keys().filter((base) => typeof base === "string")) {
      const header = this.options.bases?.header(id);
      if (!header) continue;
      this.#allowance.spend("delta", header.size);
      const object = this.options.bases!.find(id)!;
      if (borrowed.push(id) === 1) data.truncate(trailer);
      const offset = data.size;
      const start = this.pack.add(id, object);
      const entry = { offset, start, size: header.size, crc: 0, type: object.type, depth: 0 };
      this.#cache.set(entry, object);
      yield* this.#rebuildFrom(this.#rebuilt.push(entry) - 1);
    }
    return borrowed;
  }

  /** Rebuilds every delta that waits on this object, and those that wait on them. */
  *#rebuildFrom(number: number): Generator<void> {
    const stack = this.#takeWaiting(number);
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { entry, base } = next;
      this.#rebuild(entry, base, inflateEntry(this.pack.data, entry.start, entry.size).bytes);
      for (const waiting of this.#takeWaiting(this.#rebuilt.length - 1)) stack.push(waiting);
      yield;
    }
  }

  #takeWaiting(number: number): { entry: Entry; base: Entry }[] {
    const base = this.#rebuilt[number];
    return [base, this.pack.ids.idOf(number)].flatMap((key) => {
      const entries = this.#waiting.get(key) ?? [];
      this.#waiting.delete(key);
      return entries.map((entry) => ({ entry, base }));
    });
  }
}
