import type { ObjectType } from "../object.ts";
import type { ObjectStore } from "../objects/store.ts";
import { STRIDE } from "../pace.ts";
import { type Layout, NO_BASE } from "../pack/layout.ts";
import { isMerged } from "../pack/pack_folder.ts";
import type { Selection } from "../reach/selection.ts";
import { DeltaEncoder } from "./delta_encoder.ts";
import { DEPTH, type Plan } from "./plan.ts";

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

interface Candidate {
  readonly number: number;
  readonly type: ObjectType;
  readonly path: number;
  readonly size: number;
  /** The reader's own object can only be a base. */
  readonly origin: "fresh" | "stored" | "theirs";
  /** The pack that holds it whole, if that pack's deltas came from a search like this one. */
  readonly searched?: Layout;
  bytes?: Uint8Array;
  encoder?: DeltaEncoder;
}

/**
 * Finds bases for the planned objects that have none, as git does: like objects are sorted next to
 * each other, and each is tried against the few before it. A `thin` pack may use the reader's own.
 */
export function* searchDeltas(
  objects: ObjectStore,
  plan: Plan,
  selection: Selection,
  { thin, effort }: { thin: boolean; effort: Effort },
): Generator<void> {
  const candidates = yield* candidatesOf(objects, plan, selection, thin, effort);
  let heights: Int32Array | undefined;
  const contentOf = (candidate: Candidate): Uint8Array =>
    candidate.bytes ??= objects.read(plan.ids.idOf(candidate.number)).bytes;
  const window: Candidate[] = [];

  for (let target = candidates.pop(); target; target = candidates.pop()) {
    let best: { base: Candidate; length: number } | undefined;
    for (const base of target.origin === "theirs" ? [] : window) {
      if (!isWorthTrying(target, base, effort)) continue;
      heights ??= heightsOf(plan);
      const room = DEPTH + 1 - plan.depthOn(base.number) - heights[target.number];
      // The deeper the base, the more a delta on it must save.
      const worthwhile = (target.size / 2 - objects.hash.size) * Math.min(1, 2 * room / DEPTH);
      const limit = Math.min(worthwhile, (best?.length ?? Infinity) - 1);
      if (limit <= 0 || target.size - base.size > limit) continue;
      base.encoder ??= new DeltaEncoder(contentOf(base));
      const length = base.encoder.encode(contentOf(target), limit)?.length;
      if (length !== undefined) best = { base, length };
      yield;
    }
    if (best) plan.rewrite(target.number, best.base.number);
    window.unshift(target);
    while (window.length > effort.window || (window.length > 1 && totalOf(window) > WINDOW_BYTES)) {
      window.pop();
    }
    if (candidates.length % STRIDE === 0) yield;
  }
}

function isWorthTrying(target: Candidate, base: Candidate, { reconsiders }: Effort): boolean {
  if (base.type !== target.type || target.size < base.size / 32) return false;
  if (!reconsiders) {
    return base.path === target.path && (target.origin === "fresh" || base.origin === "theirs");
  }
  return target.searched === undefined || target.searched !== base.searched;
}

/** The objects that are whole so far, and the reader's versions of them. The first to try is last. */
function* candidatesOf(
  objects: ObjectStore,
  plan: Plan,
  selection: Selection,
  thin: boolean,
  { largest, reconsiders }: Effort,
): Generator<void, Candidate[]> {
  const pathsOf = (numbers: readonly number[]): Set<number> =>
    new Set(numbers.map((number) => selection.pathAt(number)));
  let ours = plan.order.filter((number) => plan.bases[number] === NO_BASE);
  const paths = pathsOf(thin ? ours : []);
  const theirs = selection.numbers("known").filter((number) => paths.has(selection.pathAt(number)));
  if (!reconsiders) {
    const open = pathsOf(ours.filter((number) => !plan.sources[number]).concat(theirs));
    ours = ours.filter((number) => open.has(selection.pathAt(number)));
  }

  const candidates: Candidate[] = [];
  for (const number of ours.concat(theirs)) {
    const source = plan.sources[number];
    const size = source?.sizeOf(plan.places[number]) ??
      objects.header(plan.ids.idOf(number))?.size ?? 0;
    if (!source) yield;
    if (size < SMALLEST || size > largest) continue;
    const origin = source ? "stored" : plan.includes(number) ? "fresh" : "theirs";
    const searched = source && !isMerged(source.pack) ? source : undefined;
    const [type, path] = [selection.typeAt(number), selection.pathAt(number)];
    candidates.push({ number, type, path, size, origin, searched });
  }
  // What cannot change comes first, to serve as bases; then the largest, as removing is cheaper.
  const rank = ({ origin }: Candidate): number =>
    origin === "theirs" ? 2 : origin === "stored" && !reconsiders ? 1 : 0;
  return candidates.sort((a, b) =>
    a.type !== b.type
      ? (a.type < b.type ? -1 : 1)
      : a.path - b.path || rank(a) - rank(b) || a.size - b.size
  );
}

/** For each object, the length of the longest chain of deltas on it. */
function heightsOf(plan: Plan): Int32Array {
  const heights = new Int32Array(plan.ids.size);
  for (const number of plan.order) {
    let height = 1;
    for (let base = plan.bases[number]; plan.includes(base); base = plan.bases[base]) {
      if (heights[base] >= height) break;
      heights[base] = height++;
    }
  }
  return heights;
}

function totalOf(window: readonly Candidate[]): number {
  return window.reduce((sum, { size }) => sum + size, 0);
}
