import { allocate } from "./allocate.ts";

/** Fewer bytes than this are quicker to copy one by one. */
const SHORT_RUN = 48;

/** The two sizes that a delta starts with, and where its instructions begin. */
export interface DeltaHeader {
  readonly baseSize: number;
  readonly size: number;
  readonly length: number;
}

export function parseDeltaHeader(delta: Uint8Array): DeltaHeader {
  const sizes = [0, 0];
  let length = 0;
  for (let which = 0, scale = 1; which < sizes.length; length++) {
    if (length === delta.length || scale > 2 ** 49) throw new Error("a delta has a bad size");
    sizes[which] += (delta[length] & 0x7f) * scale;
    scale = delta[length] < 0x80 ? 1 : scale * 128;
    if (scale === 1) which++;
  }
  return { baseSize: sizes[0], size: sizes[1], length };
}

/**
 * Rebuilds an object from its base, by instructions that copy from the base or insert bytes.
 * The result is the start of `room`, if that is given.
 */
export function applyDelta(base: Uint8Array, delta: Uint8Array, room?: Uint8Array): Uint8Array {
  const { baseSize, size, length } = parseDeltaHeader(delta);
  if (baseSize !== base.length) throw new Error("a delta does not fit its base");
  const result = room?.subarray(0, size) ?? allocate(size);
  let filled = 0;

  for (let at = length; at < delta.length;) {
    const instruction = delta[at++];
    let source = delta;
    let start = at;
    let count = instruction;
    if (instruction < 0x80) {
      at += count;
    } else {
      // Each set bit says that one byte follows: up to four of the offset, then three of the count.
      source = base;
      start = count = 0;
      if (instruction & 0x01) start |= delta[at++];
      if (instruction & 0x02) start |= delta[at++] << 8;
      if (instruction & 0x04) start |= delta[at++] << 16;
      if (instruction & 0x08) start |= delta[at++] << 24;
      if (instruction & 0x10) count |= delta[at++];
      if (instruction & 0x20) count |= delta[at++] << 8;
      if (instruction & 0x40) count |= delta[at++] << 16;
      start >>>= 0;
      count ||= 0x10000;
    }
    if (
      count === 0 || at > delta.length || start + count > source.length || filled + count > size
    ) {
      throw new Error("a delta has a bad instruction");
    }
    if (count >= SHORT_RUN) result.set(source.subarray(start, start + count), filled);
    else for (let byte = 0; byte < count; byte++) result[filled + byte] = source[start + byte];
    filled += count;
  }
  if (filled !== size) throw new Error("a delta gives too few bytes");
  return result;
}
