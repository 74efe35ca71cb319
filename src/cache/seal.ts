/** The index holds something that was not put there. */
export class DamagedIndex extends Error {}

const DIGITS = 8;

/** A sum of the text from `start` on, which any one changed character changes. */
export function checksum(text: string, start: number = 0): number {
  let sum = text.length - start;
  for (let at = start; at < text.length; at++) sum = (sum << 5) - sum + text.charCodeAt(at) | 0;
  return sum >>> 0;
}

/** A value as checksummed JSON. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return checksum(json).toString(16).padStart(DIGITS, "0") + json;
}

/** The value that was sealed. Throws `DamagedIndex`, which `Cache.use` recovers from. */
export function unseal<T>(sealed: unknown): T {
  if (typeof sealed !== "string") throw new DamagedIndex("a row is not text");
  const isWhole = parseInt(sealed.slice(0, DIGITS), 16) === checksum(sealed, DIGITS);
  if (!isWhole || sealed.length <= DIGITS) throw new DamagedIndex("a row fails its checksum");
  return JSON.parse(sealed.slice(DIGITS));
}

/** Plain JSON from the index, for rows that are read by the thousand and rely on the file's mark. */
export function parseRow<T>(json: string): T {
  try {
    return JSON.parse(json);
  } catch {
    throw new DamagedIndex("a row is not JSON");
  }
}
