import { closest, distance } from "fastest-levenshtein";

/** The known word that a mistyped one was probably meant to be. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const near: string | undefined = closest(word, known);
  return near !== undefined && distance(word, near) <= 2 ? near : undefined;
}
