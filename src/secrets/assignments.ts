import { ordinaryShare } from "./entropy.ts";
import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule } from "./spans.ts";

/** The word that makes a name a credential's, what may follow it in the name, and the operator. */
const ASSIGNMENT =
  /(pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth)((?:_[a-z0-9]{1,12}){0,2})(?:\\{0,8}["']\]?)?( {0,32}(?::=|=>|=|:) {0,32})(?![=:>])/gi;

const QUOTE = /(\\{0,8})["'`]/y;
/** A backslash belongs to a value unless it spells a line end, a quote or a colour code. */
const BARE_VALUE = /(?:[^\s"'`\\]|\\{1,8}(?![\\nrtu"'`])){1,4096}/y;
const END_OF_LINE = /[ \t]*(?:[\r\n#"]|\\+[rn"]|$)/y;

/** Suffixes that make it the name of something about the credential. */
const ABOUT =
  /_(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|kind|env|var|header|field|param|prefix|len|length|size|min|max|limit|count|ttl|expir\w*|timeout|format|mode|method|hash|algorithm|alg|pattern|regexp?|label|policy|error|message|enabled|required|user|username|host|domain|provider|version)(?:_|$)/i;
/** `key` alone is far too common, so it counts only after one of these. */
const KIND_OF_KEY =
  /(?:api|access|secret|private|signing|encryption|auth|account|master|license|client|service|app|admin|subscription|deploy|shared)[_.-]?$/i;

/** One `NAME = value`, in whichever syntax. */
interface Assignment {
  /** People choose passwords, so any text may be one. Programs make keys and tokens. */
  readonly chosenByPerson: boolean;
  /** Spelled as in a `.env` file, a shell, a query or a connection string, where all is literal. */
  readonly literal: boolean;
  readonly quoted: boolean;
  /** Nothing follows that would make the value part of an expression or a sentence. */
  readonly standsAlone: boolean;
  readonly value: string;
}

/** Finds credentials given to a telling name, in `.env` files, YAML, JSON, code and queries. */
export const findAssignments: Rule = (text, found) => {
  let position = 0;
  for (let match; (match = matchFrom(ASSIGNMENT, text, position));) {
    const [, word, suffix, operator] = match;
    // The suffix may hold a more telling word, as in AUTH_TOKEN.
    position = match.index + word.length;
    const prefix = nameBefore(text, match.index);
    if (!namesCredential(prefix, word, suffix, operator)) continue;

    const name = prefix + word + suffix;
    const { start, value, quoted } = readValue(
      text,
      endOf(match),
      isUpperCase(name) && operator === "=",
    );
    const end = start + value.length;
    const chosenByPerson = /^(?:p|secret)/i.test(word);
    const endsLine = matchFrom(END_OF_LINE, text, end) !== null;
    const inList = /[;?&]/.test(text[match.index - prefix.length - 1] ?? "") || prefix[0] === "-";
    const literal = operator === "="
      ? isUpperCase(name) || inList
      : isUpperCase(name) && endsLine && !quoted && !value.includes("_");
    const standsAlone = endsLine || (operator === "=" && text[end] === " ");
    if (isCredential({ chosenByPerson, literal, quoted, standsAlone, value })) {
      found.push({ start, end, rule: chosenByPerson ? "password or secret" : "key or token" });
      position = end;
    }
  }
};

function nameBefore(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - 48), position);
  let start = before.length;
  while (start > 0 && /[\w.-]/.test(before[start - 1])) start--;
  return before.slice(before[start - 1] === "\\" ? start + 1 : start);
}

function namesCredential(prefix: string, word: string, suffix: string, operator: string): boolean {
  if (ABOUT.test(suffix) || /(?:public|publishable|page|next|csrf)[_-]?$/i.test(prefix)) {
    return false;
  }
  switch (word.toLowerCase()) {
    case "key":
      return KIND_OF_KEY.test(prefix) ||
        (word === "KEY" && prefix.endsWith("_") && operator === "=");
    case "pass":
      return /[_.-]$/.test(prefix) || (word === "Pass" && prefix !== "") ||
        (prefix === "" && word === "pass");
    case "auth":
      return suffix === "";
    default:
      return true;
  }
}

function readValue(text: string, position: number, wholeWord: boolean) {
  const quote = matchFrom(QUOTE, text, position);
  if (quote) {
    const start = endOf(quote);
    const line = text.slice(start, start + 4096).split(/[\r\n]|\\+[rn]/, 1)[0];
    const length = closingQuote(line, quote[0]);
    return { start, value: line.slice(0, Math.max(length, 0)), quoted: true };
  }
  const word = matchFrom(BARE_VALUE, text, position)?.[0] ?? "";
  const value = wholeWord ? word.replace(/[;,.)]$/, "") : word.split(/[;,)}]|&(?=\w+=|&|$)/, 1)[0];
  return { start: position, value, quoted: false };
}

/** Where the quote that opened a value comes again, escaped no further; -1 if it does not. */
function closingQuote(line: string, quote: string): number {
  let index = line.indexOf(quote);
  while (index > 0 && line[index - 1] === "\\") index = line.indexOf(quote, index + 1);
  return index;
}

function isCredential(
  { chosenByPerson, literal, quoted, standsAlone, value }: Assignment,
): boolean {
  if (value.length < (chosenByPerson ? 4 : 8) || isPlaceholder(value)) return false;
  if (isLocation(value) || (!quoted && isCode(value))) return false;
  if (literal) return !/^[\s,:;+)}\]]/.test(value) && (chosenByPerson || !isName(value));
  // Elsewhere, words with spaces or in another script are a message, and punctuation is code.
  if (/\s|^[,:;+)}\]]|^[^ -~]|[^ -~]{3}/.test(value)) return false;

  if (!chosenByPerson) return value.length >= 12 && /^[\w.+/=~:|-]+$/.test(value) && isMade(value);
  if (quoted) return value.length >= 6 && !(isName(value) && /pass|secret|[_.-]/i.test(value));
  if (/^[A-Za-z]{8,}$/.test(value)) return standsAlone && !/pass|secret/i.test(value);
  return value.length >= 6 && (standsAlone ? /[\d!@#%^*]/ : /\d/).test(value);
}

function isUpperCase(name: string): boolean {
  return !/[a-z]/.test(name);
}

/** A path or a URL. */
function isLocation(value: string): boolean {
  return /^(?:~|\.\.?)?\/[a-z.][\w.-]*(?:\/|$)|^\/[A-Z][a-z]+\/|^[A-Z]:[\\/]|^[a-z]+:\/\//.test(
    value,
  );
}

/** A call, an index, a member, a generic or numeric type, or a regular expression. */
function isCode(value: string): boolean {
  return /^[!&*@]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)*(?:[([<]|!\()/.test(value) ||
    /^[!&*]*[A-Za-z_$]+\d?(?:(?:\??\.|::|->)[A-Za-z_$#][A-Za-z_$]*\d?)+!?$/.test(value) ||
    /^(?:Uint8Array|[a-z]*(?:int|bytes)\d+$|\/[\^[(\\])/.test(value);
}

/** Words and separators alone, as in the name of a variable or a setting. */
function isName(value: string): boolean {
  return /^[A-Za-z_.:-]+$/.test(value) && ordinaryShare(value) > 0.7;
}

/** Made by a program: hex, a UUID, or letters and digits in no order. */
function isMade(value: string): boolean {
  if (!/[A-Za-z]/.test(value) || (value.length < 20 && !/\d/.test(value))) return false;
  const digitGroups = value.match(/\d+/g)?.length ?? 0;
  return digitGroups >= 3 || /\d{6}/.test(value) || ordinaryShare(value) < 0.55;
}
