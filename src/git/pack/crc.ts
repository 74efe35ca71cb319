/** The CRC-32 that a pack's index has for each entry. */
import CRC32 from "crc-32";
import { CHUNK_BYTES, type StoredBytes } from "./stored_bytes.ts";

/** The CRC of these bytes, after those whose CRC is `before`. */
export function crc32(bytes: Uint8Array, before: number = 0): number {
  return CRC32.buf(bytes, before) >>> 0;
}

/** The CRC of a range. */
export function crcOf(stored: StoredBytes, start: number, end: number): number {
  let crc = 0;
  for (let at = start; at < end; at += CHUNK_BYTES) {
    crc = crc32(stored.peek(at, Math.min(CHUNK_BYTES, end - at)), crc);
  }
  return crc;
}
