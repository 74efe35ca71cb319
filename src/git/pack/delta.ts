/** The two sizes that a delta starts with, and where its instructions begin. */
export interface DeltaHeader {
  readonly baseSize: number;
  readonly size: number;
  readonly length: number;
}

export function parseDeltaHeader(delta: Uint8Array): DeltaHeader {
  let length = 0;
  const readSize = (): number => {
    let size = 0;
    for (let scale = 1; length < delta.length; scale *= 128) {
      const byte = delta[length++];
      size += (byte & 0x7f) * scale;
      if (byte < 0x80) return size;
    }
    throw new Error("a delta is cut short");
  };
  return { baseSize: readSize(), size: readSize(), length };
}

/** Rebuilds an object from its base, by instructions that copy from the base or insert bytes. */
export function applyDelta(base: Uint8Array, delta: Uint8Array): Uint8Array {
  const { baseSize, size, length } = parseDeltaHeader(delta);
  if (baseSize !== base.length) throw new Error("a delta does not fit its base");
  const result = new Uint8Array(size);
  let filled = 0;
  let at = length;
  // Each set bit of `present` says that one byte of a little-endian number follows.
  const readSparse = (present: number): number => {
    let value = 0;
    for (let scale = 1; present !== 0; present >>= 1, scale *= 256) {
      if (present & 1) value += delta[at++] * scale;
    }
    return value;
  };

  while (at < delta.length) {
    const instruction = delta[at++];
    const copies = instruction >= 0x80;
    const start = copies ? readSparse(instruction & 0x0f) : at;
    const count = copies ? readSparse((instruction >> 4) & 0x07) || 0x10000 : instruction;
    const source = copies ? base : delta;
    if (!copies) at += count;
    if (
      count === 0 || at > delta.length || start + count > source.length || filled + count > size
    ) {
      throw new Error("a delta has a bad instruction");
    }
    result.set(source.subarray(start, start + count), filled);
    filled += count;
  }
  if (filled !== size) throw new Error("a delta gives too few bytes");
  return result;
}
