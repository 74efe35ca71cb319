import { RE2JS } from "re2js";
import { failure, messageOf } from "../errors.ts";
import { MAX_MATCHES_IN_LINE, MAX_PATTERN_PROGRAM } from "./limits.ts";
import type { RulePack } from "./settings.ts";
import { MASK, type Rule, type Span } from "./spans.ts";

/** A pack's rules, for plain text. RE2 never backtracks, so no pattern can hang the scanner. */
export function compilePack(pack: RulePack): Rule[] {
  return pack.rules.map(({ name, pattern }) => {
    const rule = `${pack.name}/${name}`;
    const program = compile(rule, pattern);
    return (text, found) => {
      // Masked text must scan clean, so a pattern never sees the mask.
      for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
        let offset = index;
        for (const part of line.split(MASK)) {
          findInLine(program, part, offset, rule, found);
          offset += part.length + MASK.length;
        }
      }
    };
  });
}

function findInLine(
  program: RE2JS,
  line: string,
  offset: number,
  rule: string,
  found: Span[],
): void {
  const matcher = program.matcher(line);
  for (let count = 1; matcher.find(); count++) {
    // Each search may read to the line's end, so only a bounded number of them stays linear.
    const last = count === MAX_MATCHES_IN_LINE;
    const start = offset + matcher.start();
    const end = offset + (last ? line.length : matcher.end());
    if (end > start) found.push({ start, end, rule });
    if (last) return;
  }
}

function compile(rule: string, pattern: string): RE2JS {
  let program: RE2JS;
  try {
    program = RE2JS.compile(pattern);
  } catch (error) {
    throw failure(
      `the secret rule ${rule} is not a valid pattern: ${messageOf(error)}`,
      "patterns use RE2 syntax, which has no look-around and no back-references",
    );
  }
  if (program.programSize() > MAX_PATTERN_PROGRAM) {
    throw failure(`the secret rule ${rule} is too complex`, "use smaller repeat counts");
  }
  if (program.matches("")) {
    throw failure(`the secret rule ${rule} matches empty text`, "use + where it has *");
  }
  return program;
}
