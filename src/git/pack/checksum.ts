/** A pack, like its index, ends with the hash of all that comes before. */
import { createHasher, type HashKind } from "../hash.ts";
import { Pace } from "../pace.ts";
import { peeksOf, type StoredBytes } from "./stored_bytes.ts";

/** The hash of the first `length` bytes. */
export async function checksumOf(
  stored: StoredBytes,
  hash: HashKind,
  length: number,
): Promise<Uint8Array> {
  const pace = new Pace();
  const hasher = createHasher(hash, length);
  for (const chunk of peeksOf(stored, 0, length)) {
    hasher.update(chunk);
    if (pace.isDue()) await pace.rest();
  }
  return hasher.digest();
}

/** Throws unless the bytes end with their own hash. */
export async function checkChecksum(stored: StoredBytes, hash: HashKind): Promise<void> {
  const length = Math.max(0, stored.size - hash.size);
  const actual = await checksumOf(stored, hash, length);
  if (actual.toHex() !== stored.read(length, hash.size).toHex()) {
    throw new Error("its checksum is wrong, so it was cut short or damaged");
  }
}
