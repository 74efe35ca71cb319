import { viewOf } from "../../bytes.ts";

/** The most that one stored block holds. */
export const MAX_UNDEFLATED_BYTES = 0xffff;

/** zlib's header for its lowest level, then the start of a last block that is stored. */
const OPENING = [0x78, 0x01, 0x01];
const ADLER_MODULUS = 65521;

/**
 * The bytes as they are, in a zlib stream of one stored block (RFC 1950 and 1951). A deflater at
 * level 0 writes the same, but building its tables takes longer than all of this.
 */
export function undeflated(bytes: Uint8Array): Uint8Array {
  const stream = new Uint8Array(bytes.length + 11);
  const view = viewOf(stream);
  stream.set(OPENING);
  view.setUint16(3, bytes.length, true);
  view.setUint16(5, ~bytes.length, true);
  stream.set(bytes, 7);

  let [sum, sumOfSums] = [1, 0];
  for (let at = 0; at < bytes.length; at++) sumOfSums += sum += bytes[at];
  view.setUint16(stream.length - 4, sumOfSums % ADLER_MODULUS);
  view.setUint16(stream.length - 2, sum % ADLER_MODULUS);
  return stream;
}
