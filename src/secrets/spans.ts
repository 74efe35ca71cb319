/** What takes a secret's place. */
export const MASK = "[REDACTED]";

/** A stretch of text that a rule took for a secret. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** What it seems to be, as in "GitHub token". */
  readonly rule: string;
}

/**
 * Adds what it finds in `text` to `found`, in time linear in the text. The text may be plain, or
 * JSON-escaped any number of times over.
 */
export type Rule = (text: string, found: Span[]) => void;

/** Text with its secrets masked, and how many there were. */
export interface Masked {
  readonly text: string;
  readonly count: number;
}

/** What the rules find, in order, with overlaps united. Of rivals, the earlier rule gives the name. */
export function findSpans(rules: readonly Rule[], text: string): Span[] {
  const found: Span[] = [];
  for (const rule of rules) rule(text, found);
  if (found.length < 2) return found;

  const united: Span[] = [];
  for (const span of found.sort((a, b) => a.start - b.start)) {
    const last = united.at(-1);
    if (last === undefined || span.start >= last.end) united.push(span);
    else if (span.end > last.end) united[united.length - 1] = { ...last, end: span.end };
  }
  return united;
}

/** The text with the mask in place of each span. The spans are in order and do not overlap. */
export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = "";
  let position = 0;
  for (const { start, end } of spans) {
    masked += text.slice(position, start) + MASK;
    position = end;
  }
  return masked + text.slice(position);
}

/** The match of a sticky or global pattern from `position`. The patterns here are shared. */
export function matchFrom(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Where a match ends. */
export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}
