/** Where a shallow client's history will end. */
import { misuse } from "../../errors.ts";
import { readCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import { isCommit } from "../objects/store.ts";
import { peel } from "../tag.ts";
import { type History, stepsBetween } from "../walk.ts";
import type { FetchRequest } from "./fetch_request.ts";

/** The depth that `git fetch --unshallow` asks for. */
const ALL_HISTORY = 0x7fffffff;

/** What the server knows of a request's sender and of the refs that it names. */
export interface Bounds {
  /** The tips that `deepen-not` named. */
  readonly excluded: readonly Oid[];
  /** Whether no ref is hidden from the client. */
  readonly readsAll: boolean;
  /** Tips that the client may read. */
  readable(): readonly Oid[];
}

/** How the client's list of shallow commits changes. */
export interface ShallowUpdate {
  readonly shallow: readonly Oid[];
  readonly unshallow: readonly Oid[];
}

/**
 * Works out the update. Only commits that the wants or a readable tip reach are ever deepened, so
 * naming a commit as shallow gives no access to its parents.
 */
export function* updateShallows(
  history: History,
  { wants, shallows, deepen, flags }: FetchRequest,
  bounds: Bounds,
): Generator<void, ShallowUpdate> {
  const theirs = new Set(shallows);
  const ours = history.shallow();
  if (!deepen) return { shallow: [...ours.difference(theirs)], unshallow: [] };

  const { objects } = history;
  const tips = commitsOf(history, wants);
  const { depth, since } = deepen;
  const { excluded } = bounds;
  // Git deepens every end of the client's history, and may leave out of its wants a tip that it has.
  const theirEnds = (): Generator<void, Set<Oid>> =>
    readableAmong(history, new Set(shallows.filter((id) => isCommit(history.objects, id))), bounds);
  let cut: Cut;
  if (depth === undefined) {
    const between = excluded.length > 0
      ? yield* stepsBetween(history, tips, commitsOf(history, excluded))
      : null;
    const allowed = between && new Set(between.map(({ id }) => id));
    const isIn = (id: Oid): boolean =>
      (allowed?.has(id) ?? true) && (!since || readCommit(objects, id).committer.time >= since);
    if (!tips.some(isIn)) throw misuse("no commit is recent enough", "ask for more history");
    cut = yield* cutHistory(history, tips, (_, parents) => !parents.every(isIn));
  } else if (since !== undefined || excluded.length > 0) {
    throw misuse("a fetch cannot give a depth as well as a date or a ref to stop at");
  } else if (flags.includes("deepen-relative")) {
    const { ends } = yield* cutHistory(history, tips, ({ id }) => theirs.has(id));
    cut = yield* cutHistory(history, ends.union(yield* theirEnds()), ({ level }) => level > depth);
  } else {
    if (depth >= ALL_HISTORY) { for (const id of yield* theirEnds()) tips.push(id); }
    cut = yield* cutHistory(history, tips, ({ level }) => level >= depth);
  }
  return {
    shallow: [...cut.ends.difference(theirs)],
    unshallow: [...theirs.intersection(cut.reached).difference(cut.ends)],
  };
}

/** The commits that these objects are, or are tags of. */
export function commitsOf(history: History, ids: readonly Oid[]): Oid[] {
  return ids.map((id) => peel(history.objects, id)).filter((id) => isCommit(history.objects, id));
}

/** Those of the commits that a readable tip reaches. Where dates run backwards, it may miss one. */
export function* readableAmong(
  history: History,
  commits: Set<Oid>,
  bounds: Bounds,
): Generator<void, Set<Oid>> {
  if (commits.size === 0) return commits;
  const beyond = yield* stepsBetween(history, commits, commitsOf(history, bounds.readable()));
  return commits.difference(new Set(beyond.map(({ id }) => id)));
}

interface Cut {
  readonly reached: ReadonlySet<Oid>;
  /** The commits whose parents were left out. */
  readonly ends: ReadonlySet<Oid>;
}

/** Walks breadth first, from level 1, and goes no further where `isEnd` says so. */
function* cutHistory(
  history: History,
  tips: Iterable<Oid>,
  isEnd: (commit: { id: Oid; level: number }, parents: readonly Oid[]) => boolean,
): Generator<void, Cut> {
  const ours = history.shallow();
  const levels = new Map(Array.from(tips, (id) => [id, 1]));
  const ends = new Set<Oid>();
  for (const [id, level] of levels) {
    const { parents } = readCommit(history.objects, id);
    if (ours.has(id) || (parents.length > 0 && isEnd({ id, level }, parents))) ends.add(id);
    else for (const parent of parents) if (!levels.has(parent)) levels.set(parent, level + 1);
    yield;
  }
  return { reached: new Set(levels.keys()), ends };
}
