import type { Oid } from "../hash.ts";
import { inflateInto } from "../inflater.ts";
import { type GitObject, hashObject, type ObjectType } from "../object.ts";
import { allocate } from "../pack/allocate.ts";
import { applyDelta, parseDeltaHeader } from "../pack/delta.ts";
import { deflatedBound } from "../pack/entry.ts";
import type { NewPack } from "../pack/new_pack.ts";
import type { StoredBytes } from "../pack/stored_bytes.ts";
import type { Allowance } from "./allowance.ts";
import { NOWHERE, type Placed, Workbench } from "./workbench.ts";

/** Sees each object that a pack brings, without `bytes` if it is a large blob. */
export type Inspect = (id: Oid, type: ObjectType, bytes?: Uint8Array) => void;

/** A pack whose objects are being worked out, and where to note them. */
export type Indexed = Pick<NewPack, "hash" | "ids" | "record"> & { readonly data: StoredBytes };

/** An entry of a pack that is being indexed. */
export class Entry implements Placed {
  /** It may be signed, which the engine stores more compactly. */
  crc = 0;
  /** These are known once its object has been built. */
  type?: ObjectType = undefined;
  base?: Entry = undefined;
  depth = 0;
  /** Its number in the pack's ids. */
  number = 0;
  /** While it waits for its base: the next that waits for the same, and where its delta is kept. */
  sibling?: Entry = undefined;
  keptAt?: number = undefined;
  position = NOWHERE;
  length = 0;

  /** Its deflated data is at `start`, and inflates to `size` bytes. */
  constructor(readonly offset: number, readonly start: number, readonly size: number) {}
}

/** Turns entries into objects, records their ids in the pack, and keeps the latest at hand. */
export class Rebuilder {
  /** In the order of the pack's ids. */
  readonly built: Entry[] = [];
  readonly #bench: Workbench;

  constructor(readonly pack: Indexed, readonly allowance: Allowance, readonly inspect?: Inspect) {
    this.#bench = new Workbench(pack.data.size);
  }

  /** An entry's data, and where its deflated bytes end. A whole object's stays at hand. */
  inflate(entry: Entry, isWhole: boolean): { readonly bytes: Uint8Array; readonly end: number } {
    const { start, size } = entry;
    const room = isWhole ? this.#bench.place(entry, size) : allocate(size + 1);
    const end = start + inflateInto(this.pack.data.peek(start, deflatedBound(size)), room);
    return { bytes: room.subarray(0, size), end };
  }

  /** Whether a delta on this entry can be applied without building anything else again. */
  isAtHand(entry: Entry): boolean {
    return this.#bench.get(entry) !== undefined;
  }

  record(entry: Entry, id: Oid, type: ObjectType, bytes?: Uint8Array): void {
    this.pack.record(this.pack.ids.add(id), entry.offset, entry.crc);
    this.#count(entry, type);
    this.inspect?.(id, type, bytes);
  }

  /** Builds and records the object that a delta gives. */
  apply(entry: Entry, base: Entry, delta: Uint8Array = this.inflate(entry, false).bytes): void {
    const type = base.type!;
    const { size } = parseDeltaHeader(delta);
    entry.base = base;
    entry.depth = base.depth + 1;
    this.allowance.checkDelta(type, size, entry.depth);
    const bytes = applyDelta(this.#contentOf(base), delta, this.#bench.place(entry, size));
    this.record(entry, hashObject(this.pack.hash, type, bytes), type, bytes);
  }

  /** Takes in a base that a thin pack left out, and that has been appended to it. */
  adopt(entry: Entry, object: GitObject): void {
    this.#count(entry, object.type);
    this.#bench.place(entry, entry.size).set(object.bytes);
  }

  #count(entry: Entry, type: ObjectType): void {
    entry.type = type;
    entry.number = this.built.push(entry) - 1;
  }

  /** An object that was built before, again if need be from its nearest base that is at hand. */
  #contentOf(entry: Entry): Uint8Array {
    const chain: Entry[] = [];
    let bytes: Uint8Array | undefined;
    for (let link: Entry | undefined = entry; link && !bytes; link = link.base) {
      bytes = this.#bench.get(link);
      if (!bytes) chain.push(link);
    }
    for (let link = chain.pop(); link; link = chain.pop()) {
      this.allowance.spend("delta", bytes ? link.length : link.size);
      const stored = this.inflate(link, !bytes).bytes;
      bytes = bytes ? applyDelta(bytes, stored, this.#bench.place(link, link.length)) : stored;
    }
    return bytes!;
  }
}
