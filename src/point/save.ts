import type { Context } from "../context.ts";
import { remove } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { keepNewPacks } from "../git/pack/keep.ts";
import type { Repository } from "../git/repository.ts";
import type { Usage } from "../harness/adapter.ts";
import { type Catalog, lockCatalog } from "./catalog.ts";
import { type ChainFacts, emptyLink, writeChain, writeLinks } from "./chain.ts";
import { codeState } from "./code_state.ts";
import { NOTHING_WAITING, waitingPath, writeConversation } from "./conversation.ts";
import { inGroups } from "./groups.ts";
import { stagedPath } from "./pending.ts";
import { parentsOnBranch, type Position, readPosition } from "./position.ts";
import type { Point } from "./read.ts";
import { recordPoints } from "./record.ts";
import { checkBranchName, headRef } from "./refs.ts";
import { resolvePoint } from "./resolve.ts";
import { titleOf } from "./title.ts";
import { type Source, Unsaved, usageOf } from "./unsaved.ts";

export interface SaveOptions {
  /** Whether the work tree differs from its head, as `isDirty` tells. */
  readonly dirty: boolean;
  /** The first new prompt, by default. */
  readonly title?: string;
  /** The Point Branch to advance: the current one by default, and none if `null`. */
  readonly branch?: string | null;
  /** Names of Points, in place of the active parents. */
  readonly parents?: readonly string[];
  /** The code commit that the conversation led to. Its Point is written even with no new event. */
  readonly commit?: Oid;
  /** The signed session that the conversation belongs to. */
  readonly hubSession?: string;
}

export interface Saved {
  /** The new Point, or the last of a chain; `null` if there was nothing to save. */
  readonly point: Oid | null;
  readonly points: readonly Oid[];
  readonly branch: string | null;
  readonly events: number;
  /** How many secrets were masked. */
  readonly masked: number;
  /** What the whole conversation has spent so far. */
  readonly usage: Usage;
}

/** Saves the events of a conversation that no Point holds yet. */
export function savePoint(
  repo: Repository,
  context: Context,
  from: Source,
  options: SaveOptions,
): Saved {
  if (typeof options.branch === "string") checkBranchName(options.branch);
  using catalog = lockCatalog(repo);
  return save(repo, context, catalog, from, options);
}

/** Gives a commit its Points, unless it has some already. */
export function saveCommitOnce(
  repo: Repository,
  context: Context,
  from: Source,
  options: SaveOptions & { readonly commit: Oid },
): { points: readonly Oid[]; isRetry: boolean } {
  using catalog = lockCatalog(repo);
  const earlier = catalog.by("commit", options.commit).map(({ id }) => id);
  if (earlier.length > 0) return { points: earlier, isRetry: true };
  return { points: save(repo, context, catalog, from, options).points, isRetry: false };
}

/** `savePoint` for a caller with the lock. */
export function save(
  repo: Repository,
  context: Context,
  catalog: Catalog,
  from: Source,
  options: SaveOptions,
): Saved {
  const position = readPosition(repo, catalog);
  const { branch, parents, tip } = destination(repo, catalog, position, options);
  const unsaved = new Unsaved(repo, context, catalog, from);
  const given = options.title ? titleOf(options.title, from.scanner) : undefined;
  const facts = { ...options, title: given?.title, parents, scanner: from.scanner };
  using _kept = keepNewPacks(repo);
  const { points, events } = inGroups(
    repo,
    (repo) => writeUnsaved(repo, context, catalog, unsaved, facts),
  );
  const point = points.at(-1)?.id ?? null;
  if (point) {
    const move = branch === null ? undefined : { branch, from: tip, to: point, follow: true };
    recordPoints(repo, catalog, points, move, position);
  }

  const { boundary: _, ...before } = unsaved.before;
  const cursors = unsaved.cursors();
  const newest = catalog.newestOf(before.session);
  if (unsaved.hasWaitingFile) {
    remove(waitingPath(repo, before.key));
    remove(stagedPath(repo, "unmatched", before.key));
  }
  writeConversation(repo, { ...before, newest, cursors, waiting: NOTHING_WAITING });
  const masked = before.waiting.masked + unsaved.masked + (given?.masked ?? 0);
  return {
    point,
    points: points.map(({ id }) => id),
    branch,
    events,
    masked: point ? masked : 0,
    usage: usageOf({ cursors }),
  };
}

/** Writes the Points of one save: any for what came before a resume, then those for the rest. */
function writeUnsaved(
  repo: Repository,
  context: Context,
  catalog: Catalog,
  unsaved: Unsaved,
  facts: SaveOptions & Pick<ChainFacts, "parents" | "scanner">,
): { points: Point[]; events: number } {
  const { commit, dirty, parents, title, hubSession, scanner } = facts;
  const { agent, session, boundary } = unsaved.before;
  const lines = unsaved.all();
  const beforeResume = writeLinks(repo, leading(lines, unsaved.inStep && boundary?.events || 0));
  const links = writeLinks(repo, lines);
  const events = [...beforeResume, ...links].reduce((sum, link) => sum + link.events, 0);
  if (links.length === 0) links.push(...commit ? [emptyLink(repo)] : beforeResume.splice(0));
  if (links.length === 0) return { points: [], events };

  const git = codeState(repo, dirty, commit);
  const common = { source: { agent, session }, hubSession, scanner };
  const earlier = writeChain(repo, context, beforeResume, {
    ...common,
    git: { ...git, commit: null },
    parents: boundary?.parents.flatMap((id) => catalog.find(id)?.id ?? []) ?? [],
  });
  const later = writeChain(repo, context, links, {
    ...common,
    git,
    title,
    parents: [...parents, ...earlier.slice(-1).map(({ id }) => id)],
  });
  return { points: [...earlier, ...later], events };
}

/** Saving to another branch carries on from that branch; a new one starts from here. */
function destination(
  repo: Repository,
  catalog: Catalog,
  position: Position,
  options: SaveOptions,
): { branch: string | null; parents: Oid[]; tip: Oid | null } {
  const branch = options.branch === undefined ? position.branch : options.branch;
  const tip = branch === null ? null : repo.refs.get(headRef(branch));
  if (tip) catalog.require(tip);
  const given = options.parents?.map((name) => resolvePoint(repo, catalog, name).id);
  const active = tip && branch !== position.branch ? [] : position.parents;
  return { branch, tip, parents: parentsOnBranch(catalog, given ?? active, tip) };
}

/** The first few items, leaving the rest to be read. `take` would close the iterator. */
function* leading<T>(items: Iterator<T>, count: number): Generator<T> {
  for (let next; count-- > 0 && !(next = items.next()).done;) yield next.value;
}
