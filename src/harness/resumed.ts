import type { Fields } from "./fields.ts";
import { digestOf } from "./ids.ts";

/** The field that marks each record of a conversation that Waymark wrote for an agent. */
export const RESUMED_FIELD = "waymarkResumed";

const LEFT_OUT = "[resumed context left out]";

// Square brackets, as Gemini escapes angle brackets. The digest keeps a mere mention from matching.
const MARK = /\[waymark context ([0-9a-f]{16}) (begins|ends)\]/g;
const RESUMED_LINES = /(?:^\{"point": ?"[0-9a-f]{40,64}", ?"event":.*\n?)+/gm;

/** Marks text that Waymark gives to an agent, so that no later capture stores it again. */
export function markResumed(text: string): string {
  const digest = digestOf(text);
  return `[waymark context ${digest} begins]\n${text.trimEnd()}\n[waymark context ${digest} ends]\n`;
}

/** A quick test of a record's JSON, which spares nearly all of them `withoutResumed`. */
export function mayHoldResumed(json: string): boolean {
  // A search stops at each match of its first letter, so these start at a rare one.
  return json.includes("k context ") || json.includes('vent\\":');
}

/**
 * The record in some JSON, with resumed context taken out of its strings. Tool output is often cut
 * short, so there one mark is enough. In a prompt it is not, as the person's own words may follow.
 */
export function withoutResumed(json: string, isPrompt: boolean): Fields {
  return JSON.parse(
    json,
    (_key, value: unknown) => typeof value === "string" ? cleanText(value, isPrompt) : value,
  );
}

/** The text with resumed context taken out. */
export function cleanText(text: string, needsBothMarks: boolean): string {
  let kept = "";
  let from = 0;
  let open: { digest: string; at: number } | undefined;
  for (const { 0: mark, 1: digest, 2: side, index } of text.matchAll(MARK)) {
    if (side === "begins") {
      open ??= { digest, at: index };
    } else if (open ? open.digest === digest : !needsBothMarks) {
      kept += text.slice(from, open?.at ?? from) + LEFT_OUT;
      from = index + mark.length;
      open = undefined;
    }
  }
  kept += open && !needsBothMarks ? text.slice(from, open.at) + LEFT_OUT : text.slice(from);
  return kept.replace(RESUMED_LINES, `${LEFT_OUT}\n`);
}

/** A prompt's own words, without the notes that stand where resumed context was. */
export function ownWords(prompt: string): string {
  return prompt.replaceAll(LEFT_OUT, "").trim();
}
