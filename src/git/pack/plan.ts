import type { Oid } from "../hash.ts";
import { corrupt } from "../object.ts";
import { type EntryHeader, isDelta } from "./entry.ts";
import { layoutOf } from "./layout.ts";
import { MAX_DELTA_DEPTH } from "./limits.ts";
import { ENDLESS_CHAIN, type PackFile } from "./pack_file.ts";

/** How long a chain of deltas may grow through our own choices. Git's default too. */
export const DEPTH = 50;

/** Where an object already lies in a pack. */
export interface Stored {
  readonly pack: PackFile;
  readonly offset: number;
  readonly end: number;
  readonly header: EntryHeader;
}

/** How one object will be written. */
export interface Planned {
  readonly id: Oid;
  /** Stored bytes to copy. Without them, the object is read and deflated afresh. */
  stored: Stored | undefined;
  /** What it is a delta on: another object of the plan, or the id of one that the reader has. */
  base: Planned | Oid | undefined;
  /** How many deltas it takes to rebuild it. */
  depth: number | undefined;
  /** Its offset in the new pack, once it is written. */
  at: number | undefined;
}

/**
 * Finds each object in the packs, and keeps its delta wherever the reader will have the base. The
 * plan is in the packs' own order, so that long runs of them can be copied as they are. An id may repeat.
 */
export function* planPack(
  ids: Iterable<Oid>,
  packs: readonly PackFile[],
  readerHas: (id: Oid) => boolean = () => false,
): Generator<void, Planned[]> {
  // Oldest first: a completed thin pack repeats its bases whole, and an older one has them as deltas.
  const shelves = packs.toSorted((a, b) => a.modified - b.modified).map((pack) => new Shelf(pack));
  const unpacked = new Map<Oid, Planned>();
  for (const id of ids) {
    const item = { id, stored: undefined, base: undefined, depth: undefined, at: undefined };
    if (!shelves.some((shelf) => shelf.take(item))) unpacked.set(id, item);
    yield;
  }

  const baseFor = (id: Oid): Planned["base"] =>
    shelves.find(({ pack }) => pack.has(id))?.find(id) ?? (readerHas(id) ? id : undefined);
  const plan: Planned[] = [];
  for (const shelf of shelves) {
    for (const offset of Float64Array.from(shelf.items.keys()).sort()) {
      const item = shelf.items.get(offset)!;
      shelf.pack.reading(item.id, () => shelf.reuse(item, offset, baseFor));
      plan.push(item);
      yield;
    }
  }
  for (const item of plan) measure(item);
  return plan.concat([...unpacked.values()]);
}

/** The planned objects that one pack will supply. */
class Shelf {
  /** By offset. */
  readonly items = new Map<number, Planned>();

  constructor(readonly pack: PackFile) {}

  /** False if the pack does not have it. */
  take(item: Planned): boolean {
    const offset = this.pack.index.offsetOf(item.id);
    if (offset !== undefined) this.items.set(offset, item);
    return offset !== undefined;
  }

  find(id: Oid): Planned | undefined {
    return this.items.get(this.pack.index.offsetOf(id) ?? -1);
  }

  /** Plans to copy an object's stored bytes, unless they are a delta on something left out. */
  reuse(item: Planned, offset: number, baseFor: (id: Oid) => Planned["base"]): void {
    const { pack } = this;
    const layout = layoutOf(pack);
    const header = pack.entryAt(offset);
    if (isDelta(header)) {
      const baseOffset = pack.baseOf(header, offset);
      item.base = this.items.get(baseOffset) ?? baseFor(layout.idAt(baseOffset));
      if (!item.base) return;
    }
    item.stored = { pack, offset, end: layout.endOf(offset), header };
  }
}

/** Sets the depth of an object and of its bases, and cuts a chain that pushes have made too long. */
function measure(item: Planned): void {
  const chain: Planned[] = [];
  let link: Planned["base"] = item;
  for (; typeof link === "object" && link.depth === undefined; link = link.base) {
    if (chain.push(link) > ENDLESS_CHAIN && chain.indexOf(link) < chain.length - 1) {
      throw corrupt(`object ${item.id}`, "its chain of deltas does not end");
    }
  }
  for (const link of chain.reverse()) {
    const { base } = link;
    link.depth = typeof base === "object" ? base.depth! + 1 : base ? 1 : 0;
    if (typeof base !== "object" || link.depth <= DEPTH) continue;
    if (base.stored?.pack === link.stored?.pack && link.depth <= MAX_DELTA_DEPTH) continue;
    Object.assign(link, { stored: undefined, base: undefined, depth: 0 });
  }
}
