import { looksRandom } from "./entropy.ts";
import { isHarmless } from "./harmless.ts";
import { MAX_TOKEN_LENGTH } from "./limits.ts";
import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule, type Span } from "./spans.ts";
import { findTokens } from "./tokens.ts";

const SHORTEST_TOKEN = 20;
const SHORTEST_RANDOM = 32;
/** Random text longer than this, with no telling prefix or name, is an image or other data. */
const LONGEST_RANDOM = 512;

const REST_OF_RUN = /[\w.+/-]*/y;
const IN_RUN = new Uint8Array(128).map((_, code) => +/[\w.+/-]/.test(String.fromCharCode(code)));

/** The part of an escape that follows its backslash. */
const ESCAPE_TAIL = /[nrt]|u[0-9a-fA-F]{4}/y;
const PADDING = /={0,2}/y;
/** The lines that continue wrapped base64, a line at a time. */
const NEXT_LINE = /(?:\r?\n|(?:\\{1,8}r)?\\{1,8}n)[ \t]{0,16}[A-Za-z0-9+/]{20,128}(?![\w.+/-])/y;
const PRIVATE_KEY_BODY =
  /^(?:b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTi.{0,16}(?:UFJJVkFURS|BSSVZBVEU|QUklWQVRF))/;

/** Finds providers' tokens and random-looking text. Both lie in long runs of base64-like characters. */
export const findInRuns: Rule = (text, found) => {
  let start = nextRun(text, 0);
  while (start >= 0) {
    REST_OF_RUN.lastIndex = start + SHORTEST_TOKEN;
    REST_OF_RUN.test(text);
    const end = REST_OF_RUN.lastIndex;
    start = nextRun(text, end - start > MAX_TOKEN_LENGTH ? end : judgeRun(text, start, end, found));
  }
};

/**
 * Where the next long run starts, or -1. It reads each window from its far end, so the first space or
 * comma it meets rules out all that lies before, and most characters are never read.
 */
function nextRun(text: string, from: number): number {
  let start = from;
  let known = from;
  while (start + SHORTEST_TOKEN <= text.length) {
    const windowEnd = start + SHORTEST_TOKEN;
    let index = windowEnd - 1;
    while (index >= known) {
      const code = text.charCodeAt(index);
      if (code > 127 || IN_RUN[code] === 0) break;
      index--;
    }
    if (index < known) return start;
    start = index + 1;
    known = windowEnd;
  }
  return -1;
}

/** Judges one run, and returns where to go on from. */
function judgeRun(text: string, from: number, end: number, found: Span[]): number {
  if (isQuotedUuid(text, from, end)) return end;
  const escape = text[from - 1] === "\\" ? matchFrom(ESCAPE_TAIL, text, from) : null;
  let start = escape ? endOf(escape) : from;
  const run = text.slice(start, end);
  if (text.endsWith("Bearer ", start) && /\d/.test(run) && !isPlaceholder(run)) {
    found.push({ start, end: endOf(matchFrom(PADDING, text, end)!), rule: "bearer token" });
  }
  if (findTokens(run, start, found) || run.length < SHORTEST_RANDOM || !/[A-Z]/.test(run)) {
    return end;
  }

  for (const part of run.split(".")) {
    if (PRIVATE_KEY_BODY.test(part)) {
      found.push({ start, end: endOfWrapped(text, start + part.length), rule: "private key" });
      return Math.max(end, found.at(-1)!.end);
    }
    if (part.length >= SHORTEST_RANDOM && part.length <= LONGEST_RANDOM) {
      if (isHarmless(text, start)) return endOfWrapped(text, end, part.length);
      if (looksRandom(part)) {
        const padded = endOf(matchFrom(PADDING, text, start + part.length)!);
        found.push({ start, end: padded, rule: "random-looking text" });
      }
    }
    start += part.length + 1;
  }
  return end;
}

/** Where base64 ends whose first line, `width` long, ends at `end`. Tools wrap at 60 to 76 columns. */
function endOfWrapped(text: string, end: number, width = 64): number {
  if (width < 60 || width > 76) return end;
  let position = end;
  for (let line; (line = matchFrom(NEXT_LINE, text, position));) position = endOf(line);
  return position;
}

/** Most runs in a transcript are these, so they are let go before any pattern is tried. */
function isQuotedUuid(text: string, start: number, end: number): boolean {
  return end - start === 36 && text[start - 1] === '"' && text[start + 8] === "-" &&
    text[start + 13] === "-" && text[start + 18] === "-" && text[start + 23] === "-";
}
