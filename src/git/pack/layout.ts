import type { Oid } from "../hash.ts";
import type { PackFile } from "./pack_file.ts";
import type { IndexTables } from "./pack_index.ts";

const layouts = new WeakMap<PackFile, Layout>();

/** A pack's layout, worked out once for as long as the pack is open. */
export function layoutOf(pack: PackFile): Layout {
  if (!layouts.has(pack)) layouts.set(pack, new Layout(pack));
  return layouts.get(pack)!;
}

/** The index turned around: what lies at an offset, and where it ends. */
export class Layout {
  /** Each entry's offset in the pack's own order, then that of the checksum. */
  readonly #starts: Float64Array;
  /** Each of those entries' place in the index. */
  readonly #places: Uint32Array;
  readonly #tables: IndexTables;

  constructor(pack: PackFile) {
    this.#tables = pack.index.tables();
    const { offsets } = this.#tables;
    this.#starts = new Float64Array(offsets.length + 1);
    this.#starts.set(offsets.toSorted());
    this.#starts[offsets.length] = pack.data.size - pack.hash.size;
    this.#places = new Uint32Array(offsets.length);
    offsets.forEach((offset, place) => this.#places[this.#rankOf(offset)] = place);
  }

  idAt(offset: number): Oid {
    return this.#tables.idAt(this.#places[this.#rankOf(offset)]);
  }

  crcAt(offset: number): number {
    return this.#tables.crcAt(this.#places[this.#rankOf(offset)]);
  }

  endOf(offset: number): number {
    const end = this.#starts[this.#rankOf(offset) + 1];
    if (end <= offset || end > this.#starts.at(-1)!) throw new Error("it is cut short");
    return end;
  }

  #rankOf(offset: number): number {
    let low = 0;
    for (let high = this.#starts.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#starts[middle] < offset) low = middle + 1;
      else high = middle;
    }
    if (this.#starts[low] !== offset) throw new Error(`no entry starts at byte ${offset}`);
    return low;
  }
}
