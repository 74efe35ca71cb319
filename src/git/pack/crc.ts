/** The CRC-32 that a pack's index has for each entry. */
import { once } from "../../once.ts";
import { isBulk, nativeZlib } from "../bulk.ts";
import { CHUNK_BYTES, type StoredBytes } from "./stored_bytes.ts";

const POLYNOMIAL = 0xedb88320;

/** The CRC of these bytes, after those whose CRC is `before`. */
export function crc32(bytes: Uint8Array, before: number = 0): number {
  return isBulk(bytes.length) ? nativeZlib().crc32(bytes, before) : portableCrc32(bytes, before);
}

/** The CRC of a range. */
export function crcOf(stored: StoredBytes, start: number, end: number): number {
  let crc = 0;
  for (let at = start; at < end; at += CHUNK_BYTES) {
    crc = crc32(stored.peek(at, Math.min(CHUNK_BYTES, end - at)), crc);
  }
  return crc;
}

const tableOfBytes = once(() =>
  new Int32Array(256).map((_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1 ? POLYNOMIAL : 0);
    return crc;
  })
);

/** For a small pack. A library would build its tables whenever a command loads it. */
export function portableCrc32(bytes: Uint8Array, before: number): number {
  const table = tableOfBytes();
  let crc = ~before;
  for (let at = 0; at < bytes.length; at++) crc = crc >>> 8 ^ table[(crc ^ bytes[at]) & 0xff];
  return ~crc >>> 0;
}
