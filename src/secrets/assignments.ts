import { MAX_TOKEN_LENGTH } from "./limits.ts";
import { kindOfName } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule, type Span } from "./spans.ts";
import { isCredential, ruleFor } from "./values.ts";

/**
 * The operator or underscore after a credential's word, or the start of an option. These are rarer
 * than the letters of those words, so finding one first and then looking back is twice as fast.
 */
const CUE =
  /[=:_](?<=(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth|ization)[\\"'\] \tt\d]*.)|-(?<= -)[-u]/gi;
/** In these a tab may be spelled `\t`, and a declaration's `: string =` is one operator. */
const UP_TO_OPERATOR = /\w{0,32}(?:\\{0,8}["']\]?)?(?:[ \t]|\\{1,8}t){0,64}(?=[=:])/y;
const ASSIGNMENT =
  /(?<=(.?)([\w.-]{1,64})(?:\\*["']\]?)?((?:[ \t]|\\{1,8}t){0,64}))(:=|=>|=|: &?[Ss]tr(?:ing)? =|:)((?:[ \t]|\\{1,8}t){0,64})(?![=:>])/y;

const AUTHORIZATION = /\\*["']?(?:basic|bearer|token) ([\w.~+/-]{8,}=*)/iy;
const QUOTE = /\\{0,8}["'`]/y;
/** A backslash belongs to a value unless it spells a line end, a quote or a colour code. */
const WORD = /(?:[^\s"'`\\]|\\{1,8}(?![\\nrtu"'`])){0,128}/y;
/** A word that also ends where the next argument, setting or query parameter starts. */
const ITEM = /(?:[^\s"'`\\;,)}&]|&(?!\w{1,64}=|&)|\\{1,8}(?![\\nrtu"'`])){0,128}/y;
const END_OF_LINE = /(?:[ \t]|\\{1,8}t){0,64}(?:[\r\n#"]|\\+[rn"]|$)/y;

/** `--password VALUE` and its like, and curl's `-u NAME:VALUE`. With `=`, it is an assignment. */
const OPTION =
  /(?:--(?:password|token|api-key|secret) (?!-)\\{0,8}["']?|(?:-u|--user) \\{0,8}["']?[\w.@-]{1,64}:(?!\d+\b|\/))([^\s"'`\\]{6,4096})/y;

/** Finds credentials given to a telling name, in `.env` files, YAML, JSON, code, headers and commands. */
export const findAssignments: Rule = (text, found) => {
  let position = 0;
  for (let cue; (cue = matchFrom(CUE, text, position));) {
    const span = cue[0][0] === "-" ? judgeOption(text, cue.index) : judge(text, cue.index);
    if (span) found.push(span);
    position = span?.end ?? cue.index + 1;
  }
};

function judge(text: string, cue: number): Span | null {
  const rest = matchFrom(UP_TO_OPERATOR, text, cue);
  const assignment = rest && matchFrom(ASSIGNMENT, text, endOf(rest));
  if (assignment === null) return null;
  const [, before, spelled, spaceBefore, operator, spaceAfter] = assignment;
  // After a backslash, the first letter is the end of an escape.
  const name = before === "\\" ? spelled.slice(1) : spelled;
  if (/authorization$/i.test(name)) return judgeAuthorization(text, endOf(assignment));

  const upperCase = !/[a-z]/.test(name);
  const tight = spaceBefore + operator + spaceAfter === "=";
  const kind = kindOfName(name, upperCase && tight);
  if (kind === null) return null;

  const { start, value, quoted } = readValue(text, endOf(assignment), upperCase && tight);
  const end = start + value.length;
  const endsLine = matchFrom(END_OF_LINE, text, end) !== null;
  const standsAlone = endsLine || (tight && text[end] === " ");
  const isSetting = standsAlone && !quoted && !/^[A-Za-z_]*(?:_|[a-z][A-Z])[A-Za-z_]*$/.test(value);
  const literal = tight
    ? upperCase || isSetting || /[;?&]/.test(before) || name.startsWith("-")
    : upperCase && isSetting;
  if (!isCredential({ kind, value, literal, quoted, standsAlone })) return null;
  // A word is judged by its start, so that a long one is not read again for each `=` inside it.
  return {
    start,
    end: quoted || value.length < 127 ? end : endOfWord(text, end),
    rule: ruleFor(kind),
  };
}

/** The credential given to the command's option that starts at `position`, if it has one. */
function judgeOption(text: string, position: number): Span | null {
  const match = matchFrom(OPTION, text, position);
  // Without a digit, it is more likely the next word of a sentence about the option.
  if (match === null || !/\d/.test(match[1]) || isPlaceholder(match[1])) return null;
  const end = endOf(match);
  return { start: end - match[1].length, end, rule: "credential in a command" };
}

function judgeAuthorization(text: string, position: number): Span | null {
  const match = matchFrom(AUTHORIZATION, text, position);
  if (match === null || isPlaceholder(match[1]) || !/\d|=$|[a-z][A-Z]{2}/.test(match[1])) {
    return null;
  }
  return { start: endOf(match) - match[1].length, end: endOf(match), rule: "authorization header" };
}

function readValue(text: string, position: number, wholeWord: boolean) {
  const quote = matchFrom(QUOTE, text, position);
  if (quote) {
    return { start: endOf(quote), value: readQuoted(text, endOf(quote), quote[0]), quoted: true };
  }
  const [word] = matchFrom(wholeWord ? WORD : ITEM, text, position)!;
  return { start: position, value: wholeWord ? word.replace(/[;,.)]$/, "") : word, quoted: false };
}

/** The text up to where the opening quote comes again, escaped no further; empty if not on this line. */
function readQuoted(text: string, start: number, quote: string): string {
  let end = text.indexOf(quote, start);
  while (end > start && text[end - 1] === "\\") end = text.indexOf(quote, end + 1);
  const value = end < 0 || end - start > MAX_TOKEN_LENGTH ? "" : text.slice(start, end);
  return /[\r\n]|\\[rn]/.test(value) ? "" : value;
}

/** Where the unquoted word ends that goes on at `position`. */
function endOfWord(text: string, position: number): number {
  let end = position;
  for (let part; (part = matchFrom(WORD, text, end)![0]);) end += part.length;
  return end;
}
