/**
 * Which lines of a file a side has kept, as far as git's merge is sure to agree. A shortest diff,
 * which is what libraries give, often pairs repeated lines otherwise, and so merges otherwise.
 */
import { MAX_MERGED_HUNKS } from "../limits.ts";

/** A file, with a number for each distinct line. */
export type Lines = readonly number[];

/** Lines of the base and of the side, each from a start up to an end. */
interface Range {
  readonly base: readonly [number, number];
  readonly side: readonly [number, number];
}

/** Lines that are the same in both. */
interface Run {
  readonly base: number;
  readonly side: number;
  readonly length: number;
}

/**
 * For each line of the base that is surely kept, its place in the side. The start and the end of the
 * file count as lines, at -1 and at its length. `undefined` if it changed in too many places.
 */
export function align(base: Lines, side: Lines): Map<number, number> | undefined {
  const runs = commonRuns(base, side)?.sort((a, b) => a.base - b.base);
  if (runs === undefined) return undefined;
  const changes = [...runs, { base: base.length, side: side.length }].map((next, n) => {
    const last = runs[n - 1] ?? { base: 0, side: 0, length: 0 };
    return base.slice(last.base + last.length, next.base)
      .concat(side.slice(last.side + last.length, next.side));
  });

  // Git slides each change along the lines that repeat its own, and so may pair those anew.
  const own = changes.map((lines) => new Set(lines));
  let kept = runs.map((run, n) => trimmed(run, base, own[n], own[n + 1]));
  if (kept.some(({ length }) => length === 0)) {
    // Changes that meet become one, and slide on together.
    const all = new Set(changes.flat());
    const merged = own.map((lines) => lines.size > 0 ? all : lines);
    kept = runs.map((run, n) => trimmed(run, base, merged[n], merged[n + 1]));
  }

  const places = new Map([[-1, -1], [base.length, side.length]]);
  for (const run of kept) {
    for (let n = 0; n < run.length; n++) places.set(run.base + n, run.side + n);
  }
  return places;
}

/** A run less the lines at its start that are among `before`, and those at its end among `after`. */
function trimmed(run: Run, base: Lines, before: Set<number>, after: Set<number>): Run {
  let [start, end] = [run.base, run.base + run.length];
  while (start < end && before.has(base[start])) start++;
  while (start < end && after.has(base[end - 1])) end--;
  return { base: start, side: run.side + start - run.base, length: end - start };
}

/** As a histogram diff does, splits at the best run, and goes on in what lies before and after it. */
function commonRuns(base: Lines, side: Lines): Run[] | undefined {
  const runs: Run[] = [];
  const ranges: Range[] = [{ base: [0, base.length], side: [0, side.length] }];
  const places = new Int32Array(base.reduce((most, line) => Math.max(most, line), 0) + 1);
  for (const range of ranges) {
    const run = bestRun(base, side, range, places);
    if (run === undefined) continue;
    if (runs.push(run) > MAX_MERGED_HUNKS + 1) return undefined;
    ranges.push(
      { base: [range.base[0], run.base], side: [range.side[0], run.side] },
      {
        base: [run.base + run.length, range.base[1]],
        side: [run.side + run.length, range.side[1]],
      },
    );
  }
  return runs;
}

/** The first of the longest runs through a line that the base's part of the range has only once. */
function bestRun(base: Lines, side: Lines, range: Range, places: Int32Array): Run | undefined {
  const { base: [baseStart, baseEnd], side: [sideStart, sideEnd] } = range;
  // By line: its place counted from 1, 0 if it is absent, and -1 if it is repeated.
  for (let at = baseStart; at < baseEnd; at++) places[base[at]] = places[base[at]] ? -1 : at + 1;

  let best: Run | undefined;
  for (let at = sideStart; at < sideEnd; at++) {
    if (!(places[side[at]] > 0)) continue;
    const shift = places[side[at]] - 1 - at;
    const [first, last] = [
      Math.max(sideStart, baseStart - shift),
      Math.min(sideEnd, baseEnd - shift) - 1,
    ];
    let start = at;
    while (start > first && side[start - 1] === base[start - 1 + shift]) start--;
    while (at < last && side[at + 1] === base[at + 1 + shift]) at++;
    const length = at - start + 1;
    if (length > (best?.length ?? 0)) best = { base: start + shift, side: start, length };
  }
  for (let at = baseStart; at < baseEnd; at++) places[base[at]] = 0;
  return best;
}
