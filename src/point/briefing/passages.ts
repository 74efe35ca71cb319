/** A Point's conversation as a model should read it: words in full, tool traffic cut short. */
import type { Item } from "../../harness/adapter.ts";
import { viewEvent } from "../../harness/view.ts";
import { oneLine } from "../../text.ts";
import { parseEvent } from "../events.ts";
import { printable } from "../printable.ts";

/** One paragraph of a briefing. */
export interface Passage {
  readonly role: "user" | "assistant" | "tool";
  readonly label: string;
  readonly text: string;
}

const CALL_CHARACTERS = 400;
const RESULT_CHARACTERS = 500;
const FAILURE_CHARACTERS = 1000;

/** The passages of some events, from the last back, so that only those that fit are parsed. */
export function* passagesBackwards(lines: readonly string[]): Generator<Passage> {
  for (let index = lines.length - 1; index >= 0; index--) {
    for (const item of viewEvent(parseEvent(lines[index], index)).items.toReversed()) {
      const passage = passageOf(item);
      if (passage) yield { ...passage, text: printable(passage.text) };
    }
  }
}

/** The start and end of a long text. The end of a command's output often matters most. */
export function shortened(text: string, characters: number): string {
  if (text.length <= characters + 40) return text;
  const half = Math.floor(characters / 2);
  const gap = `\n[… ${text.length - 2 * half} characters left out …]\n`;
  return (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed();
}

/** Every line is quoted, so that what was said cannot pass for a heading or another speaker. */
export function formatPassage({ label, text }: Passage): string {
  const lines = text.trim().split(/\r\n?|\n/);
  if (lines.length === 1) return `**${label}:** ${lines[0]}`.trimEnd();
  return [`**${label}:**`, ...lines.map((line) => `> ${line}`.trimEnd())].join("\n");
}

function passageOf(item: Item): Passage | undefined {
  switch (item.kind) {
    case "prompt":
      return { role: "user", label: "User", text: item.text };
    case "reply":
      return { role: "assistant", label: "Agent", text: item.text };
    case "summary":
      return { role: "user", label: "Summary of earlier turns", text: item.text };
    case "note":
      return { role: "user", label: "Note", text: item.text };
    case "call": {
      const label = `Tool call (${oneLine(printable(item.tool), 80)})`;
      return { role: "tool", label, text: shortened(item.text, CALL_CHARACTERS) };
    }
    case "result":
      return item.failed
        ? { role: "tool", label: "Tool failed", text: shortened(item.text, FAILURE_CHARACTERS) }
        : { role: "tool", label: "Tool result", text: shortened(item.text, RESULT_CHARACTERS) };
  }
}
