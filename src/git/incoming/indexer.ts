import type { Zlib } from "node:zlib";
import { inflateChunks } from "../deflate.ts";
import type { Oid } from "../hash.ts";
import { hashObject } from "../object.ts";
import { hashChunks, LARGE_BLOB } from "../objects/large.ts";
import type { ObjectSource } from "../objects/store.ts";
import { Pace } from "../pace.ts";
import { checksumOf } from "../pack/checksum.ts";
import { crc32, crcOf } from "../pack/crc.ts";
import { parseDeltaHeader } from "../pack/delta.ts";
import { deflatedBound, isDelta, MAX_ENTRY_HEADER, parseEntryHeader } from "../pack/entry.ts";
import { encodePackHeader, PACK_HEADER_BYTES, parsePackHeader } from "../pack/header.ts";
import type { NewPack } from "../pack/new_pack.ts";
import { chunksOf, peeksOf } from "../pack/stored_bytes.ts";
import { Allowance } from "./allowance.ts";
import { Entry, type Indexed, type Inspect, Rebuilder } from "./rebuilder.ts";
import { WaitingDeltas } from "./waiting.ts";

export interface IndexOptions {
  /** Where a thin pack's bases are. Those that it needs are appended to it. */
  readonly bases?: ObjectSource;
  readonly inspect?: Inspect;
}

/**
 * Works out the id of every entry in a pack whose checksum is right, and records it in the pack.
 * Returns the ids of the bases that were borrowed to complete it.
 */
export async function indexPack(
  pack: NewPack,
  { bases, inspect }: IndexOptions = {},
): Promise<Oid[]> {
  const indexer = new Indexer(pack, inspect);
  await indexer.scan();
  return await indexer.complete(pack, bases);
}

/** The same for a pack that is only read. A delta whose base is not in it is left out. */
export function scanPack(pack: Indexed, inspect: Inspect): Promise<void> {
  return new Indexer(pack, inspect).scan();
}

/** One pass inflates every entry, and applies at once each delta whose base is still at hand. */
class Indexer {
  readonly #pace = new Pace();
  readonly #allowance: Allowance;
  readonly #rebuilder: Rebuilder;
  readonly #waiting: WaitingDeltas;
  /** In the order of their offsets. */
  readonly #scanned: Entry[] = [];

  constructor(readonly pack: Indexed, inspect?: Inspect) {
    this.#allowance = new Allowance(pack.data.size);
    this.#rebuilder = new Rebuilder(pack, this.#allowance, inspect);
    this.#waiting = new WaitingDeltas(this.#rebuilder);
  }

  async scan(): Promise<void> {
    const { data, hash } = this.pack;
    const count = parsePackHeader(data.read(0, PACK_HEADER_BYTES));
    const trailer = data.size - hash.size;
    let offset = PACK_HEADER_BYTES;
    while (this.#scanned.length < count) {
      if (offset >= trailer) throw new Error("it has fewer entries than it claims");
      const end = this.#take(offset);
      offset = typeof end === "number" ? end : await end;
      if (this.#pace.isDue()) await this.#pace.rest();
    }
    if (offset !== trailer) throw new Error("its entries do not end where its checksum starts");
    await this.#pace.run(this.#waiting.applyAll());
  }

  /** Appends the bases that deltas still wait for, and returns their ids. */
  async complete(pack: NewPack, bases?: ObjectSource): Promise<Oid[]> {
    const { data, hash, ids } = pack;
    const borrowed: Oid[] = [];
    for (const id of this.#waiting.absentBases()) {
      const size = bases?.header(id)?.size;
      if (size === undefined) continue;
      this.#allowance.spend("delta", size);
      if (borrowed.push(id) === 1) data.truncate(data.size - hash.size);
      const base = bases!.find(id)!;
      const entry = new Entry(data.size, pack.add(id, base), size);
      this.#rebuilder.adopt(entry, base);
      await this.#pace.run(this.#waiting.applyFrom(entry));
    }
    const [lost] = this.#waiting.absentBases();
    if (lost) throw new Error(`it has a delta on ${lost}, which is missing`);
    if (borrowed.length > 0) {
      data.overwriteStart(encodePackHeader(ids.size));
      data.append(await checksumOf(data, hash, data.size));
    }
    return borrowed;
  }

  /** Takes in the entry at `offset`, and returns where it ends. */
  #take(offset: number): number | Promise<number> {
    const { data, hash, ids } = this.pack;
    const header = parseEntryHeader(data.peek(offset, MAX_ENTRY_HEADER), hash);
    const entry = new Entry(offset, offset + header.length, header.size);
    this.#allowance.spend(header.type, header.size);
    if (header.type === "blob" && header.size > LARGE_BLOB) return this.#takeLargeBlob(entry);

    const { bytes, end } = this.#rebuilder.inflate(entry, !isDelta(header));
    entry.crc = crcOf(data, offset, end) | 0;
    if (isDelta(header)) {
      const base = header.type === "ofs-delta"
        ? this.#entryAt(offset - header.distance)
        : this.#rebuilder.built[ids.numberOf(header.base) ?? -1] ?? header.base;
      this.#allowance.spend("delta", parseDeltaHeader(bytes).size);
      const isAtHand = typeof base === "object" && this.#rebuilder.isAtHand(base);
      if (isAtHand) this.#rebuilder.apply(entry, base, bytes);
      else this.#waiting.add(entry, base, bytes);
    } else {
      this.#rebuilder.record(entry, hashObject(hash, header.type, bytes), header.type, bytes);
    }
    this.#scanned.push(entry);
    return end;
  }

  /** Inflates it off this thread, and never holds it. */
  async #takeLargeBlob(entry: Entry): Promise<number> {
    const { data, hash } = this.pack;
    const { offset, start, size } = entry;
    const inflater = inflateChunks(chunksOf(data, start, start + deflatedBound(size)));
    const id = await hashChunks(hash, { type: "blob", size }, inflater);
    const end = start + (inflater as typeof inflater & Zlib).bytesWritten;
    for (const chunk of peeksOf(data, offset, end)) {
      entry.crc = crc32(chunk, entry.crc);
      if (this.#pace.isDue()) await this.#pace.rest();
    }
    this.#rebuilder.record(entry, id, "blob");
    this.#scanned.push(entry);
    return end;
  }

  #entryAt(offset: number): Entry {
    for (let low = 0, high = this.#scanned.length; low < high;) {
      const middle = (low + high) >>> 1;
      const entry = this.#scanned[middle];
      if (entry.offset === offset) return entry;
      if (entry.offset < offset) low = middle + 1;
      else high = middle;
    }
    throw new Error("a delta's base is no earlier entry");
  }
}
