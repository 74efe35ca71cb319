import { type EntryHeader, isDelta } from "./entry.ts";
import type { PackFile } from "./pack_file.ts";
import type { IndexTables } from "./pack_index.ts";

/** The base of an entry that is no delta. */
export const NO_BASE = -1;

const layouts = new WeakMap<PackFile, Layout>();

/** A pack's layout, worked out once for as long as the pack is open. */
export function layoutOf(pack: PackFile): Layout {
  return layouts.getOrInsertComputed(pack, () => new Layout(pack));
}

/**
 * The index turned around. An entry's place is where its id sorts, and its rank is where it lies in
 * the pack. What an entry's header says is remembered, so that no later clone reads it again.
 */
export class Layout {
  readonly count: number;
  readonly index: IndexTables;
  /** By rank: each entry's offset, then that of the checksum. */
  readonly #starts: Float64Array;
  readonly #places: Uint32Array;
  readonly #ranks: Uint32Array;
  /** By place, once the header has been read. */
  readonly #types: (EntryHeader["type"] | undefined)[];
  readonly #bases: Int32Array;
  readonly #sizes: Float64Array;

  constructor(readonly pack: PackFile) {
    const { offsets } = this.index = pack.index.tables();
    const count = this.count = offsets.length;
    this.#starts = new Float64Array(count + 1);
    this.#starts.set(offsets);
    this.#starts.subarray(0, count).sort();
    this.#starts[count] = pack.data.size - pack.hash.size;
    this.#places = new Uint32Array(count);
    this.#ranks = new Uint32Array(count);
    for (let place = 0; place < count; place++) {
      this.#places[this.#ranks[place] = this.#rankAt(offsets[place])] = place;
    }
    this.#types = new Array(count);
    this.#bases = new Int32Array(count);
    this.#sizes = new Float64Array(count);
  }

  rankOf(place: number): number {
    return this.#ranks[place];
  }

  startOf(place: number): number {
    return this.index.offsets[place];
  }

  endOf(place: number): number {
    const end = this.#starts[this.#ranks[place] + 1];
    if (end <= this.startOf(place) || end > this.#starts[this.count]) {
      throw this.pack.damage(this.index.idAt(place), new Error("it is cut short"));
    }
    return end;
  }

  typeOf(place: number): EntryHeader["type"] {
    return this.#types[place] ?? this.#readHeader(place);
  }

  /** The place of the entry that this one is a delta on, or `NO_BASE`. */
  baseOf(place: number): number {
    this.typeOf(place);
    return this.#bases[place];
  }

  /** The size of an entry's data once inflated. */
  sizeOf(place: number): number {
    this.typeOf(place);
    return this.#sizes[place];
  }

  #readHeader(place: number): EntryHeader["type"] {
    const { pack } = this;
    const offset = this.startOf(place);
    try {
      const header = pack.entryAt(offset);
      this.#bases[place] = isDelta(header)
        ? this.#places[this.#rankAt(pack.baseOf(header, offset))]
        : NO_BASE;
      this.#sizes[place] = header.size;
      return this.#types[place] = header.type;
    } catch (error) {
      throw pack.damage(this.index.idAt(place), error);
    }
  }

  #rankAt(offset: number): number {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#starts[middle] < offset) low = middle + 1;
      else high = middle;
    }
    if (low === this.count || this.#starts[low] !== offset) {
      throw new Error(`no entry starts at byte ${offset}`);
    }
    return low;
  }
}
