import { basename } from "pathe";
import type { Oid } from "../hash.ts";
import type { ObjectStore } from "../objects/store.ts";
import { compareNames } from "../order.ts";
import { DeltaEncoder } from "./delta_encoder.ts";
import { MERGED_PREFIX } from "./pack_folder.ts";
import { DEPTH, type Planned } from "./plan.ts";
import type { Met, Selection } from "./selection.ts";

/** A smaller object gains nothing from a delta. */
const SMALLEST = 64;
const WINDOW_BYTES = 64 * 1024 * 1024;

/** How hard to look. */
export interface Effort {
  /** How many of the objects before each one are tried as its base. */
  readonly window: number;
  readonly largest: number;
  /** Whether to try objects that could be copied as they are, against each other. */
  readonly reconsiders: boolean;
}

/** For a pack that someone is waiting for. */
export const QUICK: Effort = { window: 3, largest: 2 * 1024 * 1024, reconsiders: false };
/** For a pack that will be kept. */
export const THOROUGH: Effort = { window: 10, largest: 64 * 1024 * 1024, reconsiders: true };

interface Candidate extends Met {
  readonly size: number;
  /** Absent for an object that the reader has, which can only be a base. */
  readonly item?: Planned;
  /** The pack that holds it whole, if that pack's deltas came from a search like this one. */
  readonly searched?: string;
  bytes?: Uint8Array;
  encoder?: DeltaEncoder;
}

/**
 * Finds bases for the planned objects that have none, as git does: like objects are sorted next to
 * each other, and each is tried against the few before it. A `thin` pack may use the reader's own.
 */
export function* searchDeltas(
  objects: ObjectStore,
  plan: readonly Planned[],
  selection: Selection,
  { thin, effort }: { thin: boolean; effort: Effort },
): Generator<void> {
  const candidates = yield* candidatesOf(objects, plan, selection, thin, effort);
  let heights: Map<Planned, number> | undefined;
  const contentOf = (candidate: Candidate): Uint8Array =>
    candidate.bytes ??= objects.read(candidate.id).bytes;
  const window: Candidate[] = [];

  for (let target = candidates.pop(); target; target = candidates.pop()) {
    const { item } = target;
    let best: { base: Candidate; length: number } | undefined;
    for (const base of item ? window : []) {
      if (!isWorthTrying(target, base, effort)) continue;
      heights ??= heightsOf(plan);
      const room = DEPTH - (base.item?.depth ?? 0) - (heights.get(item!) ?? 0);
      // The deeper the base, the more a delta on it must save.
      const worthwhile = (target.size / 2 - objects.hash.size) * Math.min(1, 2 * room / DEPTH);
      const limit = Math.min(worthwhile, (best?.length ?? Infinity) - 1);
      if (limit <= 0 || target.size - base.size > limit) continue;
      base.encoder ??= new DeltaEncoder(contentOf(base));
      const length = base.encoder.encode(contentOf(target), limit)?.length;
      if (length !== undefined) best = { base, length };
      yield;
    }
    if (item && best) {
      item.stored = undefined;
      item.base = best.base.item ?? best.base.id;
      item.depth = (best.base.item?.depth ?? 0) + 1;
    }
    window.unshift(target);
    while (window.length > effort.window || (window.length > 1 && totalOf(window) > WINDOW_BYTES)) {
      window.pop();
    }
    yield;
  }
}

function isWorthTrying(target: Candidate, base: Candidate, { reconsiders }: Effort): boolean {
  if (base.type !== target.type || target.size < base.size / 32) return false;
  if (!reconsiders) return base.path === target.path && !(target.item?.stored && base.item);
  return target.searched === undefined || target.searched !== base.searched;
}

/** The objects that are whole so far, and the reader's versions of them. The first to try is last. */
function* candidatesOf(
  objects: ObjectStore,
  plan: readonly Planned[],
  selection: Selection,
  thin: boolean,
  { largest, reconsiders }: Effort,
): Generator<void, Candidate[]> {
  const candidates: Candidate[] = [];
  const sizeOf = (id: Oid): number => objects.header(id)?.size ?? 0;
  for (const item of plan) {
    const met = item.base ? undefined : selection.find(item.id);
    if (!met) continue;
    const stem = item.stored?.pack.stem;
    const searched = stem && !basename(stem).startsWith(MERGED_PREFIX) ? stem : undefined;
    candidates.push({ ...met, size: item.stored?.header.size ?? sizeOf(item.id), item, searched });
    yield;
  }
  const paths = new Set(candidates.map(({ path }) => path));
  for (const met of thin ? selection.having("known") : []) {
    if (paths.has(met.path)) candidates.push({ ...met, size: sizeOf(met.id) });
    yield;
  }
  // What cannot change comes first, to serve as bases; then the largest, as removing is cheaper.
  const rank = ({ item }: Candidate): number => !item ? 2 : item.stored && !reconsiders ? 1 : 0;
  return candidates.filter(({ size }) => size >= SMALLEST && size <= largest).sort((a, b) =>
    compareNames(a.type, b.type) || a.path - b.path || rank(a) - rank(b) || a.size - b.size
  );
}

/** For each object that has deltas on it, the length of the longest chain of them. */
function heightsOf(plan: readonly Planned[]): Map<Planned, number> {
  const heights = new Map<Planned, number>();
  for (const item of plan) {
    let height = 1;
    for (let base = item.base; typeof base === "object"; base = base.base) {
      if ((heights.get(base) ?? 0) >= height) break;
      heights.set(base, height++);
    }
  }
  return heights;
}

function totalOf(window: readonly Candidate[]): number {
  return window.reduce((sum, { size }) => sum + size, 0);
}
