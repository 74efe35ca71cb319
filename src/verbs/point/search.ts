import { misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { viewEvent } from "../../harness/view.ts";
import { openCatalog } from "../../point/catalog.ts";
import { parseEvent, readEventLines } from "../../point/events.ts";
import type { PointSummary } from "../../point/read.ts";
import { pointsIn } from "./log.ts";
import type { Scope } from "./scope.ts";

const DEFAULT_LIMIT = 50;
const EXCERPT_MARGIN = 80;

/** One place where the text appears. */
export interface Match {
  readonly point: Oid;
  readonly title: string;
  readonly createdAt: string;
  /** `null` when it is the title that matched. */
  readonly event: string | null;
  /** `title`, or the kind of thing said: `prompt`, `reply`, `call`, `result` and so on. */
  readonly kind: string;
  readonly excerpt: string;
}

export interface SearchOptions {
  readonly cursor?: string;
  readonly limit?: number;
  /** Ends the page after this many Points, even with no match, so that a server is not held up. */
  readonly maxPoints?: number;
}

export interface SearchPage {
  readonly items: readonly Match[];
  readonly nextCursor: string | null;
}

/** Finds a text, in any letter case, in the titles and conversations of all Points, newest first. */
export function searchPoints(
  scope: Scope,
  text: string,
  { cursor = ":0", limit = DEFAULT_LIMIT, maxPoints = Infinity }: SearchOptions = {},
): SearchPage {
  if (text.trim() === "") throw misuse("there is no text to search for");
  // A cursor is the last Point that is done with, and how many matches of the next were given.
  const [, start, given] = /^([0-9a-f]*):(\d{1,9})$/.exec(cursor) ?? [];
  if (given === undefined) throw misuse("that is not a cursor", "start from the first page");

  using catalog = openCatalog(scope.repo);
  const items: Match[] = [];
  let done = start;
  let read = 0;
  for (const point of pointsIn(scope, catalog, { all: true, cursor: start })) {
    if (read++ >= maxPoints) return { items, nextCursor: `${done}:0` };
    let position = done === start ? Number(given) : 0;
    for (const match of matchesIn(scope.repo, point, text.trim()).drop(position)) {
      if (items.length >= limit) return { items, nextCursor: `${done}:${position}` };
      items.push(match);
      position++;
    }
    done = point.id;
  }
  return { items, nextCursor: null };
}

function* matchesIn(repo: Repository, point: PointSummary, text: string): Generator<Match> {
  const { title, created_at: createdAt } = point.manifest;
  const place = { point: point.id, title, createdAt };
  const pattern = new RegExp(RegExp.escape(text), "i");
  // JSON may escape most characters, but writers leave these alone: lines without them are skipped.
  const longestWord = text.split(/\W/).reduce((a, b) => b.length > a.length ? b : a);
  const hint = new RegExp(longestWord, "i");

  let isInEvents = false;
  for (const [index, line] of readEventLines(repo, point).entries()) {
    if (!hint.test(line)) continue;
    const { id, items } = viewEvent(parseEvent(line, index));
    const said = items.flatMap((item) => "text" in item ? item : []);
    const item = (items.length > 0 ? said : [{ kind: "record", text: line }])
      .find((item) => pattern.test(item.text));
    if (!item) continue;
    isInEvents = true;
    yield { ...place, event: id, kind: item.kind, excerpt: excerptOf(item.text, pattern) };
  }
  if (!isInEvents && pattern.test(title)) {
    yield { ...place, event: null, kind: "title", excerpt: title };
  }
}

function excerptOf(text: string, pattern: RegExp): string {
  const { index, 0: found } = pattern.exec(text)!;
  const start = Math.max(0, index - EXCERPT_MARGIN);
  const end = index + found.length + EXCERPT_MARGIN;
  const words = text.slice(start, end).replace(/\s+/g, " ").trim().toWellFormed();
  return `${start > 0 ? "…" : ""}${words}${end < text.length ? "…" : ""}`;
}
