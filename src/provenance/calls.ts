import { viewEvent } from "../harness/view.ts";
import { eventOn } from "../point/events.ts";

/** Text to look for in tool calls. */
export interface Sought {
  /** Its longest word, which no escaping changes, so that most events need not be parsed. */
  readonly word: string;
  readonly squeezed: string;
}

/** The event whose call holds the most of what was sought, and how many characters of it. */
export interface Sighting {
  readonly index: number;
  readonly weight: number;
}

/** Lines of code as things to look for. One with no word in it could be anywhere. */
export function seek(lines: readonly string[]): Sought[] {
  return lines.flatMap((line) => {
    const [word] = (line.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
    return word === undefined ? [] : { word, squeezed: squeeze(line) };
  });
}

/** Of a Point's events, the first of those whose calls hold the most of `sought`. */
export function findCall(lines: readonly string[], sought: readonly Sought[]): Sighting | null {
  const total = weigh(sought);
  let best: Sighting | null = null;
  for (const [index, line] of lines.entries()) {
    const likely = sought.filter(({ word }) => line.includes(word));
    if (weigh(likely) <= (best?.weight ?? 0)) continue;
    const calls = viewEvent(eventOn(line)).items
      .flatMap((item) => item.kind === "call" && !isOnlyGit(item.text) ? squeeze(item.text) : []);
    const weight = weigh(likely.filter(({ squeezed }) => calls.some((c) => c.includes(squeezed))));
    if (weight > (best?.weight ?? 0)) best = { index, weight };
    if (weight === total) break;
  }
  return best;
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
