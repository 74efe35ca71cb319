import { checksum, encode } from "../bytes.ts";

/** The index holds something that was not put there. */
export class DamagedIndex extends Error {}

const DIGITS = 8;

/** A value as checksummed JSON. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return checksum(encode(json)).toString(16).padStart(DIGITS, "0") + json;
}

/** The value that was sealed. Throws `DamagedIndex`, which `Cache.use` recovers from. */
export function unseal<T>(sealed: unknown): T {
  if (typeof sealed !== "string") throw new DamagedIndex("a row is not text");
  const json = sealed.slice(DIGITS);
  const isWhole = json !== "" && parseInt(sealed.slice(0, DIGITS), 16) === checksum(encode(json));
  if (!isWhole) throw new DamagedIndex("a row fails its checksum");
  return JSON.parse(json);
}

/** Plain JSON from the index, for rows that are read by the thousand and rely on the file's mark. */
export function parseRow<T>(json: string): T {
  try {
    return JSON.parse(json);
  } catch {
    throw new DamagedIndex("a row is not JSON");
  }
}
