import { type Commit, readCommit } from "./commit.ts";
import type { Oid } from "./hash.ts";
import type { ObjectReader } from "./objects/store.ts";
import type { Repository } from "./repository.ts";

/** As much of a repository as a walk of commits needs. */
type Commits = Pick<Repository, "shallow"> & { readonly objects: ObjectReader };

/** As much as a walk of trees and tags needs too. */
export type History = Pick<Repository, "objects" | "shallow">;

/** A commit met on a walk. At the edge of a shallow clone it has no `parents`. */
export interface Visit extends Commit {
  readonly id: Oid;
}

/** Marks that a commit passes down to its ancestors. */
const OURS = 1;
const THEIRS = 2;
const SETTLED = 4;
/** How many commits to look past the last that mattered, in case a clock was wrong. */
const SLOP = 5;

/** Commits waiting their turn, newest first, with the marks that have reached each. */
class Frontier {
  readonly #history: Commits;
  readonly #shallow: ReadonlySet<Oid>;
  readonly #known = new Map<Oid, { visit: Visit; marks: number; waiting: boolean }>();
  readonly #queue: Visit[] = [];

  constructor(history: Commits) {
    this.#history = history;
    this.#shallow = history.shallow();
  }

  marks(id: Oid): number {
    return this.#known.get(id)?.marks ?? 0;
  }

  /** Adds marks to commits. One that gains a mark takes a turn, again if it has had one. */
  mark(ids: Iterable<Oid>, marks: number): void {
    for (const id of ids) {
      const node = this.#known.get(id) ?? { visit: this.#read(id), marks: 0, waiting: false };
      this.#known.set(id, node);
      if ((node.marks & marks) === marks) continue;
      node.marks |= marks;
      if (!node.waiting) this.#enqueue(node.visit);
      node.waiting = true;
    }
  }

  peek(): Visit | undefined {
    return this.#queue.at(-1);
  }

  next(): Visit | undefined {
    const visit = this.#queue.pop();
    if (visit) this.#known.get(visit.id)!.waiting = false;
    return visit;
  }

  /** Whether any waiting commit lacks this mark. */
  anyWithout(mark: number): boolean {
    return this.#queue.findLast(({ id }) => !(this.marks(id) & mark)) !== undefined;
  }

  #enqueue(visit: Visit): void {
    let low = 0;
    for (let high = this.#queue.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#queue[middle].committer.time < visit.committer.time) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, visit);
  }

  #read(id: Oid): Visit {
    const commit = readCommit(this.#history.objects, id);
    return { ...commit, id, parents: this.#shallow.has(id) ? [] : commit.parents };
  }
}

/** The commits that `tips` reach, newest first, read only as they are asked for. */
export function* walkCommits(history: Commits, tips: Iterable<Oid>): Generator<Visit> {
  const frontier = new Frontier(history);
  frontier.mark(tips, OURS);
  for (let visit = frontier.next(); visit; visit = frontier.next()) {
    yield visit;
    frontier.mark(visit.parents, OURS);
  }
}

/**
 * The commits that `tips` reach and `known` do not, newest first, as `git rev-list` gives them.
 * None is ever missed; where dates run backwards, a known one may be among them.
 */
export function commitsBetween(
  history: Commits,
  tips: Iterable<Oid>,
  known: Iterable<Oid>,
): Visit[] {
  const steps = stepsBetween(history, tips, known);
  while (true) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `commitsBetween`, yielding after each commit so that a server can attend to other requests. */
export function* stepsBetween(
  history: Commits,
  tips: Iterable<Oid>,
  known: Iterable<Oid>,
): Generator<void, Visit[]> {
  const frontier = new Frontier(history);
  frontier.mark(known, THEIRS);
  frontier.mark(tips, OURS);
  const found: Visit[] = [];
  let oldest = Infinity;
  for (let slop = SLOP; slop > 0;) {
    const visit = frontier.next();
    if (!visit) break;
    const marks = frontier.marks(visit.id);
    if (marks === OURS) {
      found.push(visit);
      oldest = Math.min(oldest, visit.committer.time);
    }
    frontier.mark(visit.parents, marks);
    const mayMatter = (frontier.peek()?.committer.time ?? 0) >= oldest;
    slop = mayMatter || frontier.anyWithout(THEIRS) ? SLOP : slop - 1;
    yield;
  }
  return found.filter(({ id }) => frontier.marks(id) === OURS);
}

/** Whether `descendant` reaches `ancestor`, or is it. Exact, whatever the dates. */
export function isAncestor(history: Commits, ancestor: Oid, descendant: Oid): boolean {
  if (ancestor === descendant) return true;
  for (const common of commonAncestors(history, ancestor, descendant)) {
    if (common === ancestor) return true;
  }
  return false;
}

/** The best common ancestors: those that no other common ancestor reaches. */
export function mergeBases(history: Commits, ours: Oid, theirs: Oid): Oid[] {
  const common = [...commonAncestors(history, ours, theirs)];
  return common.filter((id) =>
    !common.some((other) => other !== id && isAncestor(history, id, other))
  );
}

function* commonAncestors(history: Commits, ours: Oid, theirs: Oid): Generator<Oid> {
  const frontier = new Frontier(history);
  frontier.mark([ours], OURS);
  frontier.mark([theirs], THEIRS);
  while (frontier.anyWithout(SETTLED)) {
    const visit = frontier.next()!;
    const marks = frontier.marks(visit.id);
    const common = marks === (OURS | THEIRS);
    if (common) yield visit.id;
    frontier.mark(visit.parents, common ? marks | SETTLED : marks);
  }
}
