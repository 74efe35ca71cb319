import type { Oid } from "../hash.ts";
import type { IdTable } from "../id_table.ts";
import { corrupt } from "../object.ts";
import { STRIDE } from "../pace.ts";
import { type Layout, layoutOf, NO_BASE } from "../pack/layout.ts";
import { MAX_DELTA_DEPTH } from "../pack/limits.ts";
import type { PackFile } from "../pack/pack_file.ts";

/** How long a chain of deltas may grow through our own choices. Git's default too. */
export const DEPTH = 50;

const LEFT_OUT = -3;
const MEASURING = -2;
const UNMEASURED = -1;

/** How each object of a new pack will be written. Objects go by their number in `ids`. */
export class Plan {
  /** The objects, in the order of the packs that have them, so that long runs can be copied. */
  readonly order: number[] = [];
  /** What each is a delta on: another object of the plan, or one that the reader has. */
  readonly bases: Int32Array;
  /** How many deltas it takes to rebuild each. */
  readonly depths: Int32Array;
  /** Where each starts in the new pack, once it is written. */
  readonly offsets: Float64Array;
  /** Each one's place in the pack that it is copied from. */
  readonly places: Uint32Array;
  /** The pack that each is copied from. Without one, it is read and deflated afresh. */
  readonly sources: (Layout | undefined)[];

  constructor(readonly ids: IdTable) {
    this.bases = new Int32Array(ids.size).fill(NO_BASE);
    this.depths = new Int32Array(ids.size).fill(LEFT_OUT);
    this.offsets = new Float64Array(ids.size);
    this.places = new Uint32Array(ids.size);
    this.sources = new Array(ids.size);
  }

  get size(): number {
    return this.order.length;
  }

  /** False for `NO_BASE`, and for an object that only the reader has. */
  includes(number: number): boolean {
    return number >= 0 && this.depths[number] !== LEFT_OUT;
  }

  /** Has an object written afresh, whole or as a delta on `base`. */
  rewrite(number: number, base: number = NO_BASE): void {
    this.sources[number] = undefined;
    this.bases[number] = base;
    this.depths[number] = this.depthOn(base);
  }

  /** The depth of a delta on this base. */
  depthOn(base: number): number {
    return base === NO_BASE ? 0 : 1 + Math.max(0, this.depths[base]);
  }

  /** The packs that objects are copied from, and the ids of the other objects. */
  needs(): { packs: Set<PackFile>; rewritten: Oid[] } {
    const packs = new Set<PackFile>();
    const rewritten: Oid[] = [];
    for (const number of this.order) {
      const source = this.sources[number];
      if (source) packs.add(source.pack);
      else rewritten.push(this.ids.idOf(number));
    }
    return { packs, rewritten };
  }
}

/** Finds these objects in the packs, and keeps each delta wherever the reader will have its base. */
export function* planPack(
  ids: IdTable,
  numbers: readonly number[],
  packs: readonly PackFile[],
  readerHas: (number: number) => boolean = () => false,
): Generator<void, Plan> {
  const plan = new Plan(ids);
  for (const number of numbers) plan.depths[number] = UNMEASURED;
  let unplaced = numbers;
  // Oldest first: a completed thin pack repeats its bases whole, and an older one has them as deltas.
  for (const pack of packs.toSorted((a, b) => a.modified - b.modified)) {
    unplaced = yield* takeFrom(pack, plan, unplaced, readerHas);
  }
  for (const number of unplaced) plan.order.push(number);
  for (const number of plan.order) measure(plan, number);
  return plan;
}

/** Plans those of the objects that one pack has, and gives the others. */
function* takeFrom(
  pack: PackFile,
  plan: Plan,
  numbers: readonly number[],
  readerHas: (number: number) => boolean,
): Generator<void, number[]> {
  const { ids } = plan;
  const others: number[] = [];
  const keys: number[] = [];
  let layout: Layout | undefined;
  for (let at = 0; at < numbers.length; at++) {
    const number = numbers[at];
    const place = pack.index.placeAt(ids.view, number * ids.width);
    if (place === undefined) {
      others.push(number);
    } else {
      plan.places[number] = place;
      keys.push((layout ??= layoutOf(pack)).rankOf(place) * ids.size + number);
    }
    if (at % STRIDE === 0) yield;
  }

  const sorted = new Float64Array(keys).sort();
  for (let at = 0; at < sorted.length; at++) {
    const number = sorted[at] % ids.size;
    plan.order.push(number);
    reuse(plan, number, layout!, readerHas);
    if (at % STRIDE === 0) yield;
  }
  return others;
}

/** Plans to copy an object's stored bytes, unless they are a delta on something left out. */
function reuse(
  plan: Plan,
  number: number,
  layout: Layout,
  readerHas: (number: number) => boolean,
): void {
  const basePlace = layout.baseOf(plan.places[number]);
  if (basePlace !== NO_BASE) {
    const base = plan.ids.numberAt(layout.index.ids, basePlace * plan.ids.width);
    if (base === undefined || !(plan.includes(base) || readerHas(base))) return;
    plan.bases[number] = base;
  }
  plan.sources[number] = layout;
}

/** Sets the depth of an object and of its bases, and cuts a chain that pushes have made too long. */
function measure(plan: Plan, first: number): void {
  const { bases, depths, sources } = plan;
  const chain: number[] = [];
  let link = first;
  for (; link !== NO_BASE && depths[link] === UNMEASURED; link = bases[link]) {
    depths[link] = MEASURING;
    chain.push(link);
  }
  if (link !== NO_BASE && depths[link] === MEASURING) {
    throw corrupt(`object ${plan.ids.idOf(first)}`, "its chain of deltas does not end");
  }
  for (let number = chain.pop(); number !== undefined; number = chain.pop()) {
    const base = bases[number];
    const depth = depths[number] = plan.depthOn(base);
    if (depth > DEPTH && (sources[base] !== sources[number] || depth > MAX_DELTA_DEPTH)) {
      plan.rewrite(number);
    }
  }
}
