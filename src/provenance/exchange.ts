/** Finds the prompt and the reply that lie nearest to a change in the conversation. */
import type { Oid } from "../git/hash.ts";
import { viewEvent } from "../harness/view.ts";
import { eventOn, readEventLines } from "../point/events.ts";
import type { PointSummary } from "../point/read.ts";
import { type Conversation, findCall, type Place, type Sought } from "./calls.ts";
import { MAX_LINKED_POINTS, MAX_POINTS_SEARCHED } from "./limits.ts";
import type { Points } from "./links.ts";

/** A prompt or a reply, and where it is stored. */
export interface Utterance {
  readonly text: string;
  readonly at: string | null;
  readonly point: Oid;
  readonly event: string;
}

export interface Exchange {
  readonly prompt: Utterance | null;
  readonly reply: Utterance | null;
}

type Said = Utterance & { readonly kind: "prompt" | "reply" };

/**
 * The turn in which the change was made. That is often not the turn that committed it, so each of
 * `clues` in order is sought among the tool calls; failing all, it is the last turn of `linked[0]`.
 */
export function findExchange(
  points: Points,
  linked: readonly PointSummary[],
  clues: Iterable<readonly Sought[]>,
): Exchange {
  if (linked.length === 0) return { prompt: null, reply: null };
  const place = findPlace(points, linked, clues);

  let reply: Utterance | null = null;
  for (const { kind, ...said } of saidAfter(points, place)) {
    if (kind === "prompt") break;
    reply = said;
  }
  for (const { kind, ...said } of saidBefore(points, place)) {
    if (kind === "prompt") return { prompt: said, reply };
    reply ??= said;
  }
  return { prompt: null, reply };
}

function findPlace(
  points: Points,
  linked: readonly PointSummary[],
  clues: Iterable<readonly Sought[]>,
): Place {
  const oldestFirst = linked.slice(0, MAX_POINTS_SEARCHED).reverse()
    .sort((a, b) => Date.parse(a.manifest.created_at) - Date.parse(b.manifest.created_at));
  const known = new Map<Oid, Conversation>();
  const read = (point: PointSummary): Conversation =>
    known.getOrInsertComputed(
      point.id,
      () => ({ point, lines: readEventLines(points.repo, point) }),
    );
  for (const sought of clues) {
    const place = findCall(oldestFirst.values().map(read), sought) ??
      findCall(withWorkPending(points, oldestFirst[0]).map(read), sought);
    if (place) return place;
  }
  const last = read(linked[0]);
  return { ...last, index: last.lines.length };
}

/** An edit can be in an earlier Point only if the work tree held changes from then on. */
function* withWorkPending(points: Points, start: PointSummary): Generator<PointSummary> {
  for (const point of earlier(points, start).take(MAX_POINTS_SEARCHED)) {
    if (!point.manifest.git.dirty) return;
    yield point;
  }
}

function* saidBefore(points: Points, { point, lines, index }: Place): Generator<Said> {
  for (const line of lines.slice(0, index).reverse()) yield* saidOn(point, line).reverse();
  for (const parent of earlier(points, point).take(MAX_LINKED_POINTS)) {
    for (const line of readEventLines(points.repo, parent).reverse()) {
      yield* saidOn(parent, line).reverse();
    }
  }
}

/** A commit's Point ends at the commit, so the reply that closes its turn is in the next one. */
function* saidAfter(points: Points, { point, lines, index }: Place): Generator<Said> {
  for (const line of lines.slice(index)) yield* saidOn(point, line);
  for (const child of later(points, point).take(MAX_POINTS_SEARCHED)) {
    for (const line of readEventLines(points.repo, child)) yield* saidOn(child, line);
  }
}

function saidOn(point: PointSummary, line: string): Said[] {
  const { id, time, items } = viewEvent(eventOn(line));
  return items.flatMap((item) =>
    item.kind === "prompt" || item.kind === "reply"
      ? { kind: item.kind, text: item.text, at: time, point: point.id, event: id }
      : []
  );
}

function earlier({ catalog }: Points, point: PointSummary): Generator<PointSummary> {
  return follow(point, ({ manifest }) => manifest.parents.flatMap((id) => catalog.find(id) ?? []));
}

function later({ catalog }: Points, point: PointSummary): Generator<PointSummary> {
  return follow(point, ({ id }) => catalog.by("parent", id, { limit: MAX_LINKED_POINTS }));
}

/** The Points of the same conversation, nearest first. Another agent's Points may lie between. */
function* follow(
  start: PointSummary,
  neighbours: (point: PointSummary) => readonly PointSummary[],
): Generator<PointSummary> {
  const met = new Map([[start.id, start]]);
  for (const point of met.values()) {
    if (point !== start && point.manifest.source.session === start.manifest.source.session) {
      yield point;
    }
    if (met.size > MAX_LINKED_POINTS) continue;
    for (const next of neighbours(point)) if (!met.has(next.id)) met.set(next.id, next);
  }
}
