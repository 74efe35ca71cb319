import { defaultScanner, type Scanner } from "../secrets/scanner.ts";
import { oneLine } from "../text.ts";
import { MAX_TITLE_LENGTH } from "./limits.ts";
import { printable } from "./printable.ts";

/** Any text as a title: one short line. It is masked first, as half a secret is not recognised. */
export function titleOf(
  text: string,
  scanner: Scanner = defaultScanner,
): { title: string; masked: number } {
  const { text: clean, count } = scanner.mask(printable(text));
  return { title: oneLine(clean, MAX_TITLE_LENGTH).toWellFormed(), masked: count };
}
