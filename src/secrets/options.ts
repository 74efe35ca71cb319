import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule } from "./spans.ts";

/** `--password VALUE` and its like, and curl's `-u NAME:VALUE`. With `=`, it is an assignment. */
const OPTION =
  /-(?<= -)(?:-(?:password|token|api-key|secret) (?!-)\\{0,8}["']?|(?:u|-user) \\{0,8}["']?[\w.@-]{1,64}:(?!\d+\b|\/))([^\s"'`\\]{6,4096})/g;

/** Finds credentials given as the options of commands. */
export const findOptions: Rule = (text, found) => {
  let position = 0;
  for (let match; (match = matchFrom(OPTION, text, position));) {
    position = endOf(match);
    const value = match[1];
    // Without a digit, it is more likely the next word of a sentence about the option.
    if (/\d/.test(value) && !isPlaceholder(value)) {
      found.push({
        start: position - value.length,
        end: position,
        rule: "credential in a command",
      });
    }
  }
};
