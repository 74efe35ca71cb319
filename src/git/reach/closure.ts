/**
 * Everything that some tips reach. A walk of a large history is slow, and tips mostly move forward,
 * so a few results are kept for each open repository and extended by only what is new.
 */
import { Turns } from "../../waiting.ts";
import { readCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import { MissingObject } from "../object.ts";
import { isCommit } from "../objects/store.ts";
import { Pace } from "../pace.ts";
import type { Repository } from "../repository.ts";
import { type History, walkCommits } from "../walk.ts";
import { selectObjects } from "./select.ts";
import type { Selection } from "./selection.ts";

/** Enough for what the public may read, what members may, a full clone and one of a single branch. */
const KEPT = 4;
/** Reading more tips than this, to learn whether a walk can be extended, would not pay. */
const MAX_MOVED = 1000;

export interface Closure {
  has(id: Oid): boolean;
  /** The same objects, as a selection that is the caller's own. */
  copy(): Selection;
}

interface Walked {
  readonly tips: ReadonlySet<Oid>;
  readonly selection: Selection;
}

interface Memory {
  /** The one used last is first. */
  readonly walks: Walked[];
  /** Requests take turns, so a crowd of them walks once. */
  readonly turns: Turns;
}

const memories = new WeakMap<Repository["database"], Memory>();

/** The closure of these tips. Throws `MissingObject` for a commit or tree that is not here. */
export function closureOf(repo: Repository, tips: Iterable<Oid>): Promise<Closure> {
  const { walks, turns } = memories.getOrInsert(repo.database, { walks: [], turns: new Turns() });
  return turns.take(() => walk(repo, new Set(tips), walks));
}

async function walk(repo: Repository, tips: ReadonlySet<Oid>, walks: Walked[]): Promise<Closure> {
  const earlier = await new Pace().run(largestWithin(repo, tips, walks));
  // Out of the list while it changes, so that a walk that fails half way is forgotten.
  if (earlier) walks.splice(walks.indexOf(earlier), 1);
  const wants = earlier ? tips.difference(earlier.tips) : tips;
  const selection = await selectObjects(repo, { wants, into: earlier?.selection });
  walks.unshift({ tips, selection });
  walks.splice(KEPT);

  const { size } = selection.ids;
  return {
    has: (id) => (selection.ids.numberOf(id) ?? size) < size,
    copy: () => selection.copy(size),
  };
}

/** The largest earlier walk that holds nothing which these tips do not reach. */
function* largestWithin(
  repo: Repository,
  tips: ReadonlySet<Oid>,
  walks: readonly Walked[],
): Generator<void, Walked | undefined> {
  const isDated = (id: Oid): boolean => isCommit(repo.objects, id);
  for (const walked of walks.toSorted((a, b) => b.selection.ids.size - a.selection.ids.size)) {
    const gone = [...walked.tips.difference(tips)];
    if (gone.length === 0) return walked;
    if (gone.length > MAX_MOVED || !gone.every(isDated)) continue;
    // A tip that moved forward is behind a new one. One that was merged may be behind any.
    for (const ahead of [tips.difference(walked.tips), ...tips.size <= MAX_MOVED ? [tips] : []]) {
      if ((yield* areBehind(repo, gone, [...ahead].filter(isDated)))) return walked;
    }
  }
}

/**
 * Whether `ahead` reaches all of these commits. It reads only what is newer than they are, so it
 * may say no where dates run backwards, but never wrongly says yes.
 */
export function* areBehind(
  history: History,
  ids: readonly Oid[],
  ahead: readonly Oid[],
): Generator<void, boolean> {
  try {
    const dated = ids.map((id) => [id, readCommit(history.objects, id).committer.time] as const);
    const unmet = new Map(dated.sort(([, a], [, b]) => b - a));
    for (const { id, committer } of walkCommits(history, ahead)) {
      if (unmet.delete(id) && unmet.size === 0) return true;
      if (committer.time < unmet.values().next().value!) break;
      yield;
    }
    return false;
  } catch (error) {
    // A tip that is gone may have had its history pruned or erased.
    if (error instanceof MissingObject) return false;
    throw error;
  }
}
