import { endOf, matchFrom, type Rule } from "./spans.ts";

const MARK = "PRIVATE KEY";
const HEADER = /(?<=(-----BEGIN [A-Z0-9 ]{0,20}))PRIVATE KEY(?: BLOCK)?-----/y;

/**
 * Between a key's lines there may be line numbers, file names, diff signs, quotes or PEM headers,
 * but not the start of another JSON field.
 */
const FULL_LINE = /(?:(?!":|-----)[^]){0,160}?(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40,}={0,2}/y;
const SHORT_LINE = /(?:\s|\\{1,8}[rn]){1,20}[A-Za-z0-9+/]+={0,2}(?=[\r\n"\\]|\.\.\.|$)/y;
const FOOTER = /(?:(?!":)[^]){0,160}?-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;

/** Finds PEM, OpenSSH and PGP private keys, whole or cut short. A header with no body is no key. */
export const findPrivateKeys: Rule = (text, found) => {
  let position = text.indexOf(MARK);
  while (position >= 0) {
    const header = matchFrom(HEADER, text, position);
    const end = header && endOfKey(text, endOf(header));
    if (end) found.push({ start: position - header[1].length, end, rule: "private key" });
    position = text.indexOf(MARK, end ?? position + MARK.length);
  }
};

function endOfKey(text: string, bodyStart: number): number | null {
  let end = bodyStart;
  for (let line; (line = matchFrom(FULL_LINE, text, end));) end = endOf(line);
  const lastLine = matchFrom(SHORT_LINE, text, end);
  if (lastLine) end = endOf(lastLine);
  if (end - bodyStart < 12) return null;
  const footer = matchFrom(FOOTER, text, end);
  return footer ? endOf(footer) : end;
}
