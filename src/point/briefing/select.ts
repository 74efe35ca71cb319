/** Decides what of a lineage fits a budget: the newer a Point, the more is told of it. */
import { encode } from "../../bytes.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { oneLine } from "../../text.ts";
import type { Catalog } from "../catalog.ts";
import { readEventLines } from "../events.ts";
import { printable } from "../printable.ts";
import type { PointSummary } from "../read.ts";
import { formatPassage, type Passage, passagesBackwards, shortened } from "./passages.ts";

/** The most of the budget that is kept for the titles of older Points. */
const TITLES_SHARE = 0.15;
const TITLE_BYTES = 100;
/** Past this much of the budget, Points are told without their tool traffic. */
const FULL_SHARE = 0.7;
/** A passage is cut to fit only if this much of it can stay. */
const LEAST_PASSAGE = 120;
const HEADING_EXTRA = 140;
/** Room for the headings and the closing words. */
const FIXED_BYTES = 330;

/** How much of a conversation is told: `words` leaves out tool calls and their results. */
export type Detail = "full" | "words";

/** A Point whose conversation is told. */
export interface Told {
  readonly point: PointSummary;
  readonly detail: Detail;
  readonly passages: readonly Passage[];
  /** Whether there was no room for its start. */
  readonly cut: boolean;
}

/** What a lineage says, cut to a budget. Both lists have parents first. */
export interface Briefing {
  /** How many Points the lineage has. */
  readonly count: number;
  readonly told: readonly Told[];
  readonly titled: readonly PointSummary[];
}

/** The briefing on these tips whose Markdown fits a budget. Points are read only as far as that. */
export function brief(
  repo: Repository,
  catalog: Catalog,
  tips: readonly Oid[],
  budget: number,
): Briefing {
  const count = catalog.count(tips);
  const newestFirst = catalog.walk(tips);
  const bytes = budget - FIXED_BYTES;
  const told: Told[] = [];
  let room = bytes;
  let next = newestFirst.next();
  for (; !next.done && !told.at(-1)?.cut; next = newestFirst.next()) {
    const forTitles = Math.min(bytes * TITLES_SHARE, (count - told.length - 1) * TITLE_BYTES);
    const heading = sizeOf(titleLine(next.value)) + HEADING_EXTRA;
    const detail = bytes - room < bytes * FULL_SHARE ? "full" : "words";
    const telling = tell(repo, next.value, detail, room - forTitles - heading, told.length === 0);
    if (!telling) break;
    told.push(telling.told);
    room -= heading + telling.size;
  }

  const titled: PointSummary[] = [];
  for (; !next.done; next = newestFirst.next()) {
    room -= sizeOf(titleLine(next.value)) + 3;
    if (room < 0) break;
    titled.push(next.value);
  }
  return { count, told: told.reverse(), titled: titled.reverse() };
}

/** A Point on one line: its id, its title, and the commit that it led to. */
export function titleLine({ id, manifest: { title, git } }: PointSummary): string {
  const commit = git.commit ? ` (commit ${short(git.commit)})` : "";
  return oneLine(printable(`${short(id)} ${title.slice(0, 200)}${commit}`)).toWellFormed();
}

/** A text's size in UTF-8, which is what a budget counts. */
export function sizeOf(text: string): number {
  return encode(text).length;
}

/** A Point that does not fit with its tools may fit without. Failing that, its end is told. */
function tell(
  repo: Repository,
  point: PointSummary,
  detail: Detail,
  room: number,
  isNewest: boolean,
): { told: Told; size: number } | undefined {
  if (room < 0) return undefined;
  const lines = readEventLines(repo, point);
  const full = detail === "full" ? fit(passagesBackwards(lines), room) : undefined;
  if (full && !full.cut) return { told: { point, detail, ...full }, size: full.size };

  // The very last steps are what the next agent carries on from, so they keep their tools.
  const share = isNewest ? room / 2 : 0;
  const words = fit(withToolsWithin(passagesBackwards(lines), share), room);
  if (words.cut && words.passages.length === 0) return undefined;
  return { told: { point, detail: "words", ...words }, size: words.size };
}

function* withToolsWithin(passages: Iterable<Passage>, bytes: number): Generator<Passage> {
  for (const passage of passages) {
    if (bytes > 0) bytes -= sizeOf(formatPassage(passage));
    if (bytes > 0 || passage.role !== "tool") yield passage;
  }
}

function fit(
  backwards: Iterable<Passage>,
  room: number,
): { passages: Passage[]; size: number; cut: boolean } {
  const passages: Passage[] = [];
  let size = 0;
  for (const whole of backwards) {
    const passage = cutTo(whole, room - size);
    if (passage) {
      passages.push(passage);
      size += sizeOf(formatPassage(passage)) + 2;
    }
    if (passage !== whole) return { passages: passages.reverse(), size, cut: true };
  }
  return { passages: passages.reverse(), size, cut: false };
}

/** Quoting and UTF-8 both add bytes, so the cut that fits is searched for. */
function cutTo(passage: Passage, room: number): Passage | undefined {
  const fits = (passage: Passage): boolean =>
    passage.text.length < room && sizeOf(formatPassage(passage)) + 2 <= room;
  if (fits(passage)) return passage;
  for (let length = room; length >= LEAST_PASSAGE; length *= 0.8) {
    const cut = { ...passage, text: shortened(passage.text, length) };
    if (fits(cut)) return cut;
  }
}
