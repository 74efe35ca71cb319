import { findSpans, type Masked, maskSpans, type Rule, type Span } from "./spans.ts";

/** A string in JSON text. `start` and `end` lie inside its quotes. */
interface Literal {
  readonly start: number;
  readonly end: number;
}

/** `\/` and `\u003d` and their like, which some encoders write for plain characters. */
const NEEDLESS_ESCAPE = /\\(?<!\\\\)(?:\/|u00[2-7])/;

/**
 * Masks what the rules find in JSON text, without parsing it. Only the insides of strings change,
 * and only by whole escapes, so valid JSON stays valid whatever the rules return.
 */
export function maskJsonText(rules: readonly Rule[], json: string): Masked {
  const text = NEEDLESS_ESCAPE.test(json) ? withPlainCharacters(json) : json;
  const spans = findSpans(rules, text);
  if (spans.length === 0) return { text: json, count: 0 };
  if (!isJson(text)) return { text: maskSpans(text, spans), count: spans.length };

  const pieces: Span[] = [];
  const masked = new Set<Span>();
  let next = 0;
  for (const literal of literalsOf(text)) {
    const align = aligner(text, literal.start);
    while (next < spans.length && spans[next].end <= literal.start) next++;
    if (next === spans.length) break;
    for (let index = next; index < spans.length && spans[index].start < literal.end; index++) {
      const span = spans[index];
      const start = align(Math.max(span.start, literal.start));
      const end = align(Math.min(span.end, literal.end));
      if (start === end) continue;
      pieces.push({ start, end, rule: span.rule });
      masked.add(span);
    }
  }
  return { text: masked.size > 0 ? maskSpans(text, pieces) : json, count: masked.size };
}

/** Masks each string value of JSON text as plain text, for rules that know nothing of escapes. */
export function maskJsonStrings(mask: (text: string) => Masked, json: string): Masked {
  let text = "";
  let position = 0;
  let count = 0;
  for (const { start, end } of literalsOf(json)) {
    if (json[end + 1] === ":") continue;
    const masked = mask(JSON.parse(json.slice(start - 1, end + 1)));
    if (masked.count === 0) continue;
    text += json.slice(position, start - 1) + JSON.stringify(masked.text);
    position = end + 1;
    count += masked.count;
  }
  return { text: text + json.slice(position), count };
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function withPlainCharacters(json: string): string {
  return json.replace(
    /\\(?:\\|\/|u00[2-7][0-9a-fA-F])/g,
    (escape) => escape === "\\\\" ? escape : JSON.stringify(JSON.parse(`"${escape}"`)).slice(1, -1),
  );
}

function* literalsOf(json: string): Generator<Literal> {
  let open = json.indexOf('"');
  while (open >= 0) {
    let close = json.indexOf('"', open + 1);
    while (close >= 0 && isEscaped(json, close)) close = json.indexOf('"', close + 1);
    if (close < 0) return;
    yield { start: open + 1, end: close };
    open = json.indexOf('"', close + 1);
  }
}

function isEscaped(json: string, index: number): boolean {
  let backslashes = 0;
  while (json[index - backslashes - 1] === "\\") backslashes++;
  return backslashes % 2 === 1;
}

/** Moves rising positions in one string forward, each to the nearest place that splits no escape. */
function aligner(json: string, start: number): (position: number) => number {
  let cursor = start;
  return (position) => {
    while (cursor < position) {
      cursor += json[cursor] !== "\\" ? 1 : json[cursor + 1] === "u" ? 6 : 2;
    }
    return cursor;
  };
}
