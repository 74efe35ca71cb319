import { nativeZlib } from "../bulk.ts";
import { createHasher, type Oid } from "../hash.ts";
import { inflateInto } from "../inflater.ts";
import { encodeHeader, hashObject, type ObjectType } from "../object.ts";
import type { ObjectSource } from "../objects/store.ts";
import { allocate } from "./allocate.ts";
import { Allowance } from "./allowance.ts";
import { checksumOf } from "./checksum.ts";
import { applyDelta, parseDeltaHeader } from "./delta.ts";
import { deflatedBound, isDelta, MAX_ENTRY_HEADER, parseEntryHeader } from "./entry.ts";
import { encodePackHeader, PACK_HEADER_BYTES, parsePackHeader } from "./header.ts";
import type { NewPack } from "./new_pack.ts";
import { Pace } from "./pace.ts";
import { chunksOf } from "./stored_bytes.ts";
import { streamEntry } from "./stream_entry.ts";
import { NOWHERE, type Placed, Workbench } from "./workbench.ts";

/** A blob above this size is streamed, not held. */
const LARGE_BLOB = 2 * 1024 * 1024;
/** How much of the waiting deltas is kept, to save reading and inflating them again. */
const KEPT_DELTA_BYTES = 8 * 1024 * 1024;

export interface IndexOptions {
  /** Where a thin pack's bases are. Those that it needs are appended to it. */
  readonly bases?: ObjectSource;
  /** Sees each object that the pack brings, without `bytes` if it is a large blob. */
  inspect?(id: Oid, type: ObjectType, bytes?: Uint8Array): void;
}

class Entry implements Placed {
  crc = 0;
  /** These are known once the object has been rebuilt. */
  type?: ObjectType = undefined;
  base?: Entry = undefined;
  depth = 0;
  /** Its number in the pack's ids. */
  number = 0;
  position = NOWHERE;
  length = 0;

  /** Its deflated data is at `start`, and inflates to `size` bytes. */
  constructor(readonly offset: number, readonly start: number, readonly size: number) {}
}

/** A delta whose base was not at hand. */
interface Waiting {
  readonly entry: Entry;
  readonly delta?: Uint8Array;
}

/**
 * Works out the id of every entry in a pack whose checksum is right, and records it in the pack.
 * Returns the ids of the bases that were borrowed to complete it.
 */
export function indexPack(pack: NewPack, options: IndexOptions = {}): Promise<Oid[]> {
  return new Indexer(pack, options).run();
}

/**
 * One pass inflates every entry, and rebuilds at once each delta whose base is still at hand, which
 * is nearly all of them. The others wait, and are then rebuilt depth first from their bases.
 */
class Indexer {
  readonly #pace = new Pace();
  readonly #allowance: Allowance;
  /** In the order of their offsets. */
  readonly #scanned: Entry[] = [];
  /** In the order of `pack.ids`. */
  readonly #rebuilt: Entry[] = [];
  /** Deltas, by their base's entry or id. */
  readonly #waiting = new Map<Entry | Oid, Waiting[]>();
  readonly #bench: Workbench;
  #keptBytes = 0;

  constructor(readonly pack: NewPack, readonly options: IndexOptions) {
    this.#allowance = new Allowance(pack.data.size);
    this.#bench = new Workbench(pack.data.size);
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
    const entry = new Entry(offset, offset + header.length, size);
    this.#allowance.spend(type, size);
    if (type === "blob" && size > LARGE_BLOB) return this.#scanLargeBlob(entry);

    const room = isDelta(header) ? allocate(size + 1) : this.#bench.place(entry, size);
    const end = this.#inflate(entry, room);
    const bytes = room.subarray(0, size);
    entry.crc = nativeZlib().crc32(data.read(offset, end - offset));
    if (isDelta(header)) {
      const base = header.type === "ofs-delta"
        ? this.#entryAt(offset - header.distance)
        : this.#rebuilt[ids.numberOf(header.base) ?? -1] ?? header.base;
      if (base === undefined) throw new Error("a delta's base is no earlier entry");
      this.#scanDelta(entry, base, bytes);
    } else {
      this.#record(entry, hashObject(hash, header.type, bytes), header.type, bytes);
    }
    this.#scanned.push(entry);
    return end;
  }

  #entryAt(offset: number): Entry | undefined {
    for (let low = 0, high = this.#scanned.length; low < high;) {
      const middle = (low + high) >>> 1;
      const entry = this.#scanned[middle];
      if (entry.offset === offset) return entry;
      if (entry.offset < offset) low = middle + 1;
      else high = middle;
    }
  }

  #scanDelta(entry: Entry, base: Entry | Oid, delta: Uint8Array): void {
    this.#allowance.spend("delta", parseDeltaHeader(delta).size);
    if (typeof base === "object" && this.#bench.get(base)) return this.#rebuild(entry, base, delta);
    const isKept = (this.#keptBytes += delta.length) <= KEPT_DELTA_BYTES;
    const waiting = { entry, delta: isKept ? delta : undefined };
    if (this.#waiting.has(base)) this.#waiting.get(base)!.push(waiting);
    else this.#waiting.set(base, [waiting]);
  }

  async #scanLargeBlob(entry: Entry): Promise<number> {
    const { data, hash } = this.pack;
    const { offset, start, size } = entry;
    const hasher = createHasher(hash, size);
    hasher.update(encodeHeader({ type: "blob", size }));
    const end = await streamEntry(data, start, size, (chunk) => hasher.update(chunk));
    for (const chunk of chunksOf(data, offset, end)) {
      entry.crc = nativeZlib().crc32(chunk, entry.crc);
      if (this.#pace.isDue()) await this.#pace.rest();
    }
    this.#record(entry, hasher.digest().toHex(), "blob");
    this.#scanned.push(entry);
    return end;
  }

  /** Inflates an entry's data into all but the last byte of `room`, and returns where it ends. */
  #inflate({ start, size }: Entry, room: Uint8Array): number {
    return start + inflateInto(this.pack.data.read(start, deflatedBound(size)), room);
  }

  #deltaOf(entry: Entry): Uint8Array {
    const room = allocate(entry.size + 1);
    this.#inflate(entry, room);
    return room.subarray(0, entry.size);
  }

  #record(entry: Entry, id: Oid, type: ObjectType, bytes?: Uint8Array): void {
    entry.type = type;
    this.pack.record(id, entry.offset, entry.crc);
    entry.number = this.#rebuilt.push(entry) - 1;
    this.options.inspect?.(id, type, bytes);
  }

  #rebuild(entry: Entry, base: Entry, delta: Uint8Array): void {
    const type = base.type!;
    const { size } = parseDeltaHeader(delta);
    entry.base = base;
    entry.depth = base.depth + 1;
    this.#allowance.checkDelta(type, size, entry.depth);
    const bytes = applyDelta(this.#content(base), delta, this.#bench.place(entry, size));
    this.#record(entry, hashObject(this.pack.hash, type, bytes), type, bytes);
  }

  /** The content of an object that was rebuilt before, from the nearest base still on the bench. */
  #content(entry: Entry): Uint8Array {
    const chain: Entry[] = [];
    let bytes: Uint8Array | undefined;
    for (let link: Entry | undefined = entry; link && !bytes; link = link.base) {
      bytes = this.#bench.get(link);
      if (!bytes) chain.push(link);
    }
    for (let link = chain.pop(); link; link = chain.pop()) {
      const length = bytes ? link.length : link.size;
      this.#allowance.spend("delta", length);
      const room = this.#bench.place(link, length);
      if (bytes) applyDelta(bytes, this.#deltaOf(link), room);
      else this.#inflate(link, room);
      bytes = room.subarray(0, length);
    }
    return bytes!;
  }

  *#rebuildWaiting(trailer: number): Generator<void, Oid[]> {
    const { data } = this.pack;
    const byId = this.#waiting.keys().some((base) => typeof base === "string");
    for (const base of byId ? this.#rebuilt : this.#waiting.keys()) {
      if (typeof base === "object" && base.type) yield* this.#rebuildFrom(base, byId);
    }
    const borrowed: Oid[] = [];
    for (const id of this.#waiting.keys().filter((base) => typeof base === "string")) {
      const size = this.options.bases?.header(id)?.size;
      if (size === undefined) continue;
      this.#allowance.spend("delta", size);
      const object = this.options.bases!.find(id)!;
      if (borrowed.push(id) === 1) data.truncate(trailer);
      const entry = new Entry(data.size, this.pack.add(id, object), size);
      entry.type = object.type;
      entry.number = this.#rebuilt.push(entry) - 1;
      this.#bench.place(entry, size).set(object.bytes);
      yield* this.#rebuildFrom(entry, true);
    }
    return borrowed;
  }

  /** Rebuilds every delta that waits on this object, and those that wait on them. */
  *#rebuildFrom(root: Entry, byId: boolean): Generator<void> {
    const bases = [root];
    for (let base = bases.pop(); base; base = bases.pop()) {
      for (const key of byId ? [base, this.pack.ids.idOf(base.number)] : [base]) {
        const waiting = this.#waiting.get(key) ?? [];
        this.#waiting.delete(key);
        for (const { entry, delta } of waiting) {
          this.#rebuild(entry, base, delta ?? this.#deltaOf(entry));
          bases.push(entry);
          yield;
        }
      }
    }
  }
}
