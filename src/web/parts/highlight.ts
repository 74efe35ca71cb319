import hljs from "highlight.js/lib/common";
import { MAX_HIGHLIGHTED_CHARACTERS, MAX_HIGHLIGHTED_LINE } from "../limits.ts";

/** Code as HTML, or `undefined` if it should stay plain. `language` may be a file's extension. */
export function highlighted(code: string, language: string): string | undefined {
  if (!hljs.getLanguage(language) || code.length > MAX_HIGHLIGHTED_CHARACTERS) return undefined;
  if (code.split("\n").some((line) => line.length > MAX_HIGHLIGHTED_LINE)) return undefined;
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}

/** As `highlighted`, a line at a time: a span that crosses a line's end is closed and reopened. */
export function highlightedLines(lines: readonly string[], fileName: string): string[] | undefined {
  const open: string[] = [];
  return highlighted(lines.join("\n"), fileName.split(".").at(-1)!)?.split("\n").map((line) => {
    const reopened = open.join("");
    for (const [tag] of line.matchAll(/<[^>]*>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return reopened + line + "</span>".repeat(open.length);
  });
}
