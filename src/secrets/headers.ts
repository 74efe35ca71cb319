import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule } from "./spans.ts";

const CREDENTIAL = new RegExp(
  [
    /Bearer ([\w.~+/-]{16,}=*)/,
    /ization\\{0,8}["']?[:=,] ?\\{0,8}["']?(?:[Bb]asic|bearer|[Tt]oken) ([\w.~+/-]{8,}=*)/,
    / --(?:password|token|api-key|secret) ([^\s"'`\\-][^\s"'`\\]{5,})/,
    / (?:-u|--user) \\{0,8}["']?[\w.@-]{1,64}:(?!\d+\b|\/)([^\s"'`\\]{6,})/,
  ].map((form) => form.source).join("|"),
  "g",
);

/** Finds credentials in `Authorization` headers and in the options of commands. */
export const findHeadersAndOptions: Rule = (text, found) => {
  let position = 0;
  for (let match; (match = matchFrom(CREDENTIAL, text, position));) {
    position = endOf(match);
    const value = match.slice(1).find(Boolean)!;
    if (isPlaceholder(value) || !/\d|=$|[a-z][A-Z]{2}/.test(value)) continue;
    found.push({ start: position - value.length, end: position, rule: "credential" });
  }
};
