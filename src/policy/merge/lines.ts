import { concat } from "../../bytes.ts";
import { MAX_MERGED_LINES } from "../limits.ts";
import { align, type Lines } from "./align.ts";

/** One thing as the common ancestor had it, and as each side left it. */
export interface Sides<T> {
  readonly base: T;
  readonly ours: T;
  readonly theirs: T;
}

const NEWLINE = 0x0a;

/**
 * Merges three versions of a text file as git does, or gives `undefined` where their changes collide,
 * are too many, or are kept apart only by lines that could be paired in more than one way.
 */
export function mergeLines(sides: Sides<Uint8Array>): Uint8Array | undefined {
  const split = [sides.base, sides.ours, sides.theirs].map(splitLines);
  if (split.some(({ length }) => length > MAX_MERGED_LINES)) return undefined;
  const lines: Uint8Array[] = [];
  const numbers = new Map<string, number>();

  const numberOf = (line: Uint8Array): number =>
    numbers.getOrInsertComputed(line.toBase64(), () => lines.push(line) - 1);

  const [base, ours, theirs] = split.map((side) => side.map(numberOf));
  const merged = mergeNumbers({ base, ours, theirs });
  return merged && concat(merged.map((number) => lines[number]));
}

/** Stops once it is past the limit. */
function splitLines(content: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < content.length && lines.length <= MAX_MERGED_LINES;) {
    const end = content.indexOf(NEWLINE, start) + 1 || content.length;
    lines.push(content.subarray(start, end));
    start = end;
  }
  return lines;
}

/** Between one line that both sides kept and the next, only one of them may have changed anything. */
function mergeNumbers({ base, ours, theirs }: Sides<Lines>): Lines | undefined {
  const [inOurs, inTheirs] = [align(base, ours), align(base, theirs)];
  if (!inOurs || !inTheirs) return undefined;
  const parts: Lines[] = [];
  let last = -1;
  for (let at = 0; at <= base.length; at++) {
    if (!inOurs.has(at) || !inTheirs.has(at)) continue;
    const ourPart = ours.slice(inOurs.get(last)! + 1, inOurs.get(at));
    const theirPart = theirs.slice(inTheirs.get(last)! + 1, inTheirs.get(at));
    if (isUntouched(inOurs, last, at)) parts.push(theirPart);
    else if (isUntouched(inTheirs, last, at) || ourPart.join() === theirPart.join()) {
      parts.push(ourPart);
    } else return undefined;
    parts.push(base.slice(at, at + 1));
    last = at;
  }
  return parts.flat();
}

function isUntouched(places: ReadonlyMap<number, number>, from: number, to: number): boolean {
  const shift = places.get(from)! - from;
  for (let at = from; at <= to; at++) if (places.get(at) !== at + shift) return false;
  return true;
}
