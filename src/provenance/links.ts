/** Finds the Points behind a commit, also when history was rewritten and the original is gone. */
import { isOid, type Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { isAncestor, walkCommits } from "../git/walk.ts";
import type { Catalog } from "../point/catalog.ts";
import type { Field } from "../point/catalog/keys.ts";
import { readEventLines } from "../point/events.ts";
import type { DescribedPoint as Point, PointSummary } from "../point/read.ts";
import { findCall, weigh } from "./calls.ts";
import type { CodeChange } from "./change.ts";
import { MAX_LINKED_POINTS, MAX_POINTS_SEARCHED } from "./limits.ts";

/**
 * How a Point is tied to a commit. The first two are recorded; the others are inferred.
 * - `commit`: the Point names this very commit.
 * - `session`: a signed session names it beside the commit.
 * - `rewrite`: it names the commit that this one was amended, rebased or cherry-picked from.
 * - `squash`: it names a commit that went into this one.
 * - `content`: one of its tool calls wrote lines that this commit adds.
 */
export type LinkKind = "commit" | "session" | "rewrite" | "squash" | "content";

export interface Link {
  readonly point: Point;
  readonly kind: LinkKind;
}

/** Where links are looked for. */
export interface Points {
  readonly repo: Repository;
  readonly catalog: Catalog;
}

const limit = MAX_LINKED_POINTS;

/** Less code than this in common, two changes may share by chance. */
const TELLING_LENGTH = 16;

/** A Point is written just after its commit, and the clocks of two machines differ. */
const CLOCK_SLACK_MS = 10 * 60 * 1000;

/** The Points behind a change, the surest first. */
export function linkPoints(points: Points, change: CodeChange): Link[] {
  const { catalog } = points;
  const by = (field: Field, value: string | number): Point[] =>
    catalog.withTrailers(catalog.by(field, value, { limit }));
  const links = new Map<Oid, Link>();
  function add(kind: LinkKind, candidates: Iterable<Point>): void {
    for (const point of candidates) {
      if (links.size < limit && !links.has(point.id)) links.set(point.id, { point, kind });
    }
  }
  const isNew = (point: Point): boolean =>
    !links.has(point.id) && !isOtherCommit(points, point, change);

  add("commit", by("commit", change.id));
  const sources = change.sources.slice(0, limit).flatMap((id) => by("commit", id));
  add(change.subject.startsWith("Squashed commit") ? "squash" : "rewrite", sources);
  add("rewrite", twinsAmong(by("authored", change.commit.author.time).filter(isNew), change));
  const isSettled = links.values().some(({ kind }) => kind === "commit");
  if (isSettled || change.commit.parents.length > 1) return [...links.values()];

  // A rebased commit names its session too, so that is a clue only where there is no better one.
  const bySession = links.size === 0;
  const candidates = nearby(points, change);
  const isPart = (point: Point): boolean =>
    leftSameFile(points, point, change) ||
    sharesFile(point, change) &&
      (isListed(point, change) || bySession && namesSession(point, change));
  add("squash", candidates.filter((point) => isPart(point) && isNew(point)));

  for (const { point, kind } of [...links.values()]) {
    for (const earlier of kind === "squash" ? earlierOnBranch(points, point) : []) {
      if (!sharesFile(earlier, change) || !isNew(earlier)) break;
      add("squash", [earlier]);
    }
  }

  if (links.size === 0) {
    const saved = by("head", change.commit.parents[0] ?? "").slice(0, MAX_POINTS_SEARCHED / 2);
    const searched = [...saved, ...candidates].slice(0, MAX_POINTS_SEARCHED);
    const earlier = recentAncestors(points, change, searched);
    const possible = searched.filter(({ manifest }) => !earlier.has(manifest.git.commit ?? ""));
    add("content", possible.filter((point) => wroteIt(points, point, change) && isNew(point)));
  }
  return [...links.values()];
}

/** The links, and then those of the Points that sessions name which are here and not among them. */
export function withNamed({ catalog }: Points, links: Link[], named: readonly Oid[]): Link[] {
  const linked = new Set(links.map(({ point }) => point.id));
  const others = [...new Set(named)].filter((id) => !linked.has(id))
    .flatMap((id) => catalog.find(id) ?? []).filter(({ id }) => !linked.has(id));
  const added = catalog.withTrailers(others).map((point): Link => ({ point, kind: "session" }));
  return [...links, ...added].slice(0, limit);
}

/** The Points that could have gone into a squash: of its sessions, or that touched its files. */
function nearby({ catalog }: Points, { commit, sessions, files }: CodeChange): Point[] {
  const before = new Date(commit.committer.time * 1000 + CLOCK_SLACK_MS);
  const each = Math.max(4, Math.floor(limit / files.size));
  const found: PointSummary[] = [
    ...sessions.slice(0, limit).flatMap((id) => catalog.by("session", id, { limit, before })),
    ...files.keys().flatMap((path) => catalog.by("path", path, { limit: each, before })),
  ];
  const distinct = new Map(found.map((point) => [point.id, point]));
  return catalog.withTrailers([...distinct.values().take(4 * limit)]);
}

/** A rewrite keeps the author's time, but other commits may have been made in the same second. */
function twinsAmong(coeval: readonly Point[], change: CodeChange): Point[] {
  const sure = coeval.filter((point) =>
    point.change?.subject === change.subject || sharesResult(point, change)
  );
  if (sure.length > 0) return sure;
  return coeval.filter((point) => namesSession(point, change) && sharesFile(point, change));
}

/** A forge's squash lists the subjects that went into it, and may add a number to the first. */
function isListed(point: Point, { commit }: CodeChange): boolean {
  return commit.message.split("\n").some((line) =>
    line.replace(/^[\s*-]+/, "").trimEnd().replace(/ \([#!]\d+\)$/, "") === point.change?.subject
  );
}

/** Whether both leave some file with the same content. Empty files are all alike. */
function leftSameFile({ repo }: Points, point: Point, { files }: CodeChange): boolean {
  return (point.change?.files ?? []).some(({ path, blob }) =>
    blob === files.get(path)?.after?.id && repo.objects.header(blob)?.size !== 0
  );
}

/** The Points of the earlier commits on a Point's code branch, nearest first. */
function earlierOnBranch({ catalog }: Points, { id, manifest }: Point): Iterable<Point> {
  return catalog.walk([id]).drop(1).take(4 * limit)
    .filter(({ manifest: { git } }) => git.commit !== null && git.branch === manifest.git.branch)
    .flatMap((point) => catalog.withTrailers([point]));
}

/**
 * Those commits of some Points that come shortly before a change. Most Points near a person's commit
 * are ruled out so, and a commit costs far less to read than a conversation.
 */
function recentAncestors({ repo }: Points, change: CodeChange, points: Point[]): Set<Oid> {
  const oldest = Math.min(...points.map((point) => point.change?.authored ?? Infinity));
  const found = new Set<Oid>();
  const sought = new Set(points.flatMap(({ manifest }) => manifest.git.commit ?? []));
  for (const { id, committer } of walkCommits(repo, [change.id]).take(limit)) {
    if (committer.time < oldest || found.size === sought.size) break;
    if (sought.has(id)) found.add(id);
  }
  return found;
}

function wroteIt({ repo }: Points, point: Point, change: CodeChange): boolean {
  const sought = change.added();
  const weight = findCall([{ point, lines: readEventLines(repo, point) }], sought)?.weight ?? 0;
  return weight >= Math.max(TELLING_LENGTH, weigh(sought) / 4);
}

function namesSession({ hubSession }: Point, change: CodeChange): boolean {
  return hubSession !== null && change.sessions.includes(hubSession);
}

function sharesFile(point: Point, change: CodeChange): boolean {
  return point.change?.files.some(({ path }) => change.files.has(path)) ?? false;
}

function sharesResult(point: Point, change: CodeChange): boolean {
  const files = point.change?.files ?? [];
  return files.length > 0 && files.every(({ path, blob }) => {
    const file = change.files.get(path);
    return file !== undefined && blob === (file.after?.id ?? null);
  });
}

/** However alike they are, a commit that comes before or after this one in history is another. */
function isOtherCommit({ repo }: Points, point: Point, change: CodeChange): boolean {
  const { commit } = point.manifest.git;
  if (commit === null) return false;
  const wasThere = point.change?.files.some(({ path, blob }) =>
    blob === change.files.get(path)?.before?.id
  );
  if (wasThere) return true;
  if (!isOid(repo.hash, commit) || repo.objects.header(commit)?.type !== "commit") return false;
  return isAncestor(repo, commit, change.id) || isAncestor(repo, change.id, commit);
}
