import { misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { readTyped } from "../../git/objects/store.ts";
import { viewEvent } from "../../harness/view.ts";
import { openCatalog } from "../../point/catalog.ts";
import { keepSieves, sieveOf, sift } from "../../point/catalog/sieves.ts";
import { eventLinesIn, parseEvent } from "../../point/events.ts";
import type { PointSummary } from "../../point/read.ts";
import { oneLine } from "../../text.ts";
import type { Scope } from "./scope.ts";

const DEFAULT_LIMIT = 50;
const EXCERPT_MARGIN = 80;

/** A Point that its sieve rules out costs little but not nothing, so a page covers only so many. */
const COVERED_FOR_EACH_READ = 4;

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
  /** Ends the page after reading this many Points, even with no match, so that a server is not held up. */
  readonly maxPoints?: number;
}

export interface SearchPage {
  readonly items: readonly Match[];
  readonly nextCursor: string | null;
}

/** Finds a text, in any letter case, in the titles and conversations of all Points, newest first. */
export function searchPoints(
  { repo }: Scope,
  text: string,
  { cursor = ":0", limit = DEFAULT_LIMIT, maxPoints }: SearchOptions = {},
): SearchPage {
  if (text.trim() === "") throw misuse("there is no text to search for");
  // A cursor is the last Point that is done with, and how many later matches were given.
  const [, start, given] = /^([0-9a-f]*):(\d{1,9})$/.exec(cursor) ?? [];
  if (given === undefined) throw misuse("that is not a cursor", "start from the first page");

  using catalog = openCatalog(repo);
  const after = start ? catalog.require(start).id : undefined;
  const stretch = catalog.stretch(after, maxPoints && maxPoints * COVERED_FOR_EACH_READ);
  const query = queryOf(text.trim());
  const items: Match[] = [];
  const sieves = new Map<Oid, Uint8Array>();
  const endAt = (nextCursor: string | null): SearchPage => {
    keepSieves(catalog.store, sieves);
    return { items, nextCursor };
  };

  let done = start;
  let read = 0;
  let skipped = Number(given);
  for (const point of sift(catalog.store, text.trim(), stretch)) {
    if (read++ === maxPoints) return endAt(`${done}:${skipped}`);
    const session = readTyped(repo.objects, point.session, "blob");
    if (!point.hasSieve) sieves.set(point.id, sieveOf(point.manifest.title, session));
    let position = 0;
    for (const match of matchesIn(point, eventLinesIn(session, point), query)) {
      if (position++ < skipped) continue;
      if (items.length >= limit) return endAt(`${done}:${position - 1}`);
      items.push(match);
    }
    if (position > 0) skipped = 0;
    done = point.id;
  }
  return endAt(stretch.last ? `${stretch.last.id}:${skipped}` : null);
}

interface Query {
  readonly pattern: RegExp;
  /** JSON may escape most characters, but writers leave these alone: lines without are skipped. */
  readonly longestWord: RegExp;
}

function queryOf(text: string): Query {
  const word = text.split(/\W/).reduce((a, b) => b.length > a.length ? b : a);
  return { pattern: new RegExp(RegExp.escape(text), "i"), longestWord: new RegExp(word, "i") };
}

function* matchesIn(
  point: PointSummary,
  lines: readonly string[],
  { pattern, longestWord }: Query,
): Generator<Match> {
  const { title, created_at: createdAt } = point.manifest;
  const place = { point: point.id, title, createdAt };
  let isInEvents = false;
  for (const [index, line] of lines.entries()) {
    if (!longestWord.test(line)) continue;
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
  const words = oneLine(text.slice(start, end)).toWellFormed();
  return `${start > 0 ? "…" : ""}${words}${end < text.length ? "…" : ""}`;
}
