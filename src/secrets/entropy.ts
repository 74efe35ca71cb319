/** Shannon entropy of ASCII text, in bits a character. */
function entropyOf(text: string): number {
  const counts = new Uint32Array(128);
  for (let index = 0; index < text.length; index++) counts[text.charCodeAt(index) & 127]++;
  let bits = 0;
  for (const count of counts) {
    if (count > 0) bits -= count / text.length * Math.log2(count / text.length);
  }
  return bits;
}

/** What people and hash functions write: hex numbers, and words, which have a vowel. */
const ORDINARY =
  /(?<![A-Za-z0-9])[0-9a-f]{4,}(?![A-Za-z0-9])|[0-9a-f]{12,}|(?=[A-Za-z]?[a-z]{0,3}[aeiouy]|[AEIOU])[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])|\d{4,}|[-_]/g;

/** One of its parts between slashes is a plain word. */
const PATH = /(?:^|\/)[a-z][a-z_-]{2,}\/|\/[a-z]{4,}$/;

/** The share of the text that is words, numbers and separators: near 1 in names, 0.25 by chance. */
export function ordinaryShare(text: string): number {
  return 1 - text.replace(ORDINARY, "").length / text.length;
}

/** Whether base64-like text reads as drawn at random, rather than as a name, a path or a hash. */
export function looksRandom(text: string): boolean {
  if (PATH.test(text) || !/[A-Z]/.test(text) || !/[a-z]/.test(text)) return false;
  const bits = entropyOf(text);
  if (bits < 4.1) return false;
  // Chance spells a few words now and then, but names repeat their letters.
  const room = !/\d/.test(text) ? 0.4 : bits > 4.5 ? 0.7 : 0.58;
  return ordinaryShare(text) < room;
}
