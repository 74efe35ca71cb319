import { viewEvent } from "../harness/view.ts";
import { eventOn } from "../point/events.ts";
import type { PointSummary } from "../point/read.ts";

/** Text to look for in tool calls. */
export interface Sought {
  /** Its longest word, which no escaping changes, so that most events need not be parsed. */
  readonly word: string;
  readonly squeezed: string;
}

/** A Point with its events, as lines. */
export interface Conversation {
  readonly point: PointSummary;
  readonly lines: readonly string[];
}

/** Just before one of a Point's events, or at its end. */
export interface Place extends Conversation {
  readonly index: number;
}

/** Lines of code as things to look for. One with no word in it could be anywhere. */
export function seek(lines: readonly string[]): Sought[] {
  return lines.flatMap((line) => {
    const [word] = (line.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
    return word === undefined ? [] : { word, squeezed: squeeze(line) };
  });
}

/** The first of the events whose calls hold the most of `sought`, and how many characters of it. */
export function findCall(
  conversations: Iterable<Conversation>,
  sought: readonly Sought[],
): Place & { readonly weight: number } | null {
  const total = weigh(sought);
  let best = null;
  for (const { point, lines } of total > 0 ? conversations : []) {
    for (const [index, line] of lines.entries()) {
      const likely = sought.filter(({ word }) => line.includes(word));
      if (weigh(likely) <= (best?.weight ?? 0)) continue;
      const weight = weigh(heldByCalls(line, likely));
      if (weight > (best?.weight ?? 0)) best = { point, lines, index, weight };
      if (weight === total) return best;
    }
  }
  return best;
}

function heldByCalls(line: string, sought: readonly Sought[]): Sought[] {
  const calls = viewEvent(eventOn(line)).items
    .flatMap((item) => item.kind === "call" && !isOnlyGit(item.text) ? squeeze(item.text) : []);
  return sought.filter(({ squeezed }) => calls.some((call) => call.includes(squeezed)));
}

/** How many characters there are to find. */
export function weigh(sought: readonly Sought[]): number {
  return sought.reduce((sum, { squeezed }) => sum + squeezed.length, 0);
}

/** Code reaches a call inside JSON, a script or a shell's quotes, so all quoting is dropped. */
function squeeze(text: string): string {
  return text.replace(/\\[nrt]|[\\\s"'`]/g, "");
}

/** A call that stages and commits names files and repeats words, but wrote none of them. */
function isOnlyGit(command: string): boolean {
  return /^git (?:add|commit|status|diff)\b/.test(command) && !/(?:&&|;) *(?! |git )/.test(command);
}
