import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Span } from "./spans.ts";

/** `--password VALUE` and its like, and curl's `-u NAME:VALUE`. With `=`, it is an assignment. */
const OPTION =
  /(?:--(?:password|token|api-key|secret) (?!-)\\{0,8}["']?|(?:-u|--user) \\{0,8}["']?[\w.@-]{1,64}:(?!\d+\b|\/))([^\s"'`\\]{6,4096})/y;

/** The credential given to the command's option that starts at `position`, if it has one. */
export function judgeOption(text: string, position: number): Span | null {
  const match = matchFrom(OPTION, text, position);
  // Without a digit, it is more likely the next word of a sentence about the option.
  if (match === null || !/\d/.test(match[1]) || isPlaceholder(match[1])) return null;
  const end = endOf(match);
  return { start: end - match[1].length, end, rule: "credential in a command" };
}
