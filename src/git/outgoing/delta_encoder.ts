/** Makes deltas: a target as copies from a base and literal bytes (gitformat-pack). */

/** The base is indexed in blocks of this many bytes, so any match twice as long is found. */
const BLOCK = 16;
/** Bounds the work on repetitive input, where many blocks share a hash. */
const MAX_CANDIDATES = 32;
/** A match this long is taken without looking for a longer one. */
const GOOD_MATCH = 4096;
/** Older readers take no longer copy. */
const MAX_COPY = 0x10000;
const MAX_INSERT = 0x7f;
/** The most that one copy instruction, or one size in the header, takes. */
const MAX_INSTRUCTION = 8;

const MULTIPLIER = 0x01000193;
/** The weight that a window's oldest byte has in its hash. */
const OLDEST_WEIGHT = Array.from({ length: BLOCK - 1 })
  .reduce<number>((weight) => Math.imul(weight, MULTIPLIER), 1);

/** A base, indexed once so that many targets can be tried against it. */
export class DeltaEncoder {
  readonly #base: Uint8Array;
  /** For each hash bucket, its first block, counted from 1. */
  readonly #firstBlock: Uint32Array;
  /** For each block, the next in its bucket. */
  readonly #nextBlock: Uint32Array;
  readonly #shift: number;

  constructor(base: Uint8Array) {
    const blocks = Math.floor(base.length / BLOCK);
    this.#base = base;
    this.#shift = Math.clz32(blocks | 0xf) - 1;
    this.#firstBlock = new Uint32Array(2 ** (32 - this.#shift));
    this.#nextBlock = new Uint32Array(blocks + 1);
    // Backwards, so that a bucket lists its earliest block first: in a run, that matches longest.
    for (let block = blocks; block > 0; block--) {
      const bucket = this.#bucket(hashAt(base, (block - 1) * BLOCK));
      this.#nextBlock[block] = this.#firstBlock[bucket];
      this.#firstBlock[bucket] = block;
    }
  }

  /** The delta that turns the base into `target`, unless it would exceed `maxBytes`. */
  encode(target: Uint8Array, maxBytes: number): Uint8Array | undefined {
    const base = this.#base;
    const delta = new Instructions(base.length, target.length);
    const lastWindow = target.length - BLOCK;
    let unmatched = 0;
    let at = 0;
    let hash = hashAt(target, 0);
    while (at <= lastWindow) {
      let from = 0;
      let length = 0;
      let block = this.#firstBlock[this.#bucket(hash)];
      for (let tried = 0; block !== 0 && tried < MAX_CANDIDATES && length < GOOD_MATCH; tried++) {
        const start = (block - 1) * BLOCK;
        const shared = sharedLength(base, start, target, at);
        if (shared > length) [from, length] = [start, shared];
        block = this.#nextBlock[block];
      }
      if (length < BLOCK) {
        if (delta.length + at - unmatched > maxBytes + BLOCK) return undefined;
        const withoutOldest = hash - Math.imul(target[at], OLDEST_WEIGHT);
        if (at++ < lastWindow) hash = roll(withoutOldest, target[at + BLOCK - 1]);
        continue;
      }
      for (; at > unmatched && from > 0 && base[from - 1] === target[at - 1]; length++) {
        from--;
        at--;
      }
      delta.insert(target, unmatched, at);
      delta.copy(from, length);
      unmatched = at += length;
      hash = hashAt(target, at);
    }
    delta.insert(target, unmatched, target.length);
    return delta.length <= maxBytes ? delta.bytes() : undefined;
  }

  #bucket(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.#shift;
  }
}

function roll(hash: number, byte: number): number {
  return (Math.imul(hash, MULTIPLIER) + byte) | 0;
}

function hashAt(bytes: Uint8Array, start: number): number {
  const end = Math.min(start + BLOCK, bytes.length);
  let hash = 0;
  for (let at = start; at < end; at++) hash = roll(hash, bytes[at]);
  return hash;
}

function sharedLength(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number): number {
  const most = Math.min(a.length - aStart, b.length - bStart);
  let length = 0;
  while (length < most && a[aStart + length] === b[bStart + length]) length++;
  return length;
}

/** A delta being written. */
class Instructions {
  length = 0;
  #bytes = new Uint8Array(64);

  constructor(baseSize: number, targetSize: number) {
    for (let size of [baseSize, targetSize]) {
      for (; size >= 0x80; size >>>= 7) this.#bytes[this.length++] = 0x80 | (size & 0x7f);
      this.#bytes[this.length++] = size;
    }
  }

  insert(source: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at += MAX_INSERT) {
      const literal = source.subarray(at, Math.min(at + MAX_INSERT, end));
      this.#reserve(1 + literal.length);
      this.#bytes[this.length++] = literal.length;
      this.#bytes.set(literal, this.length);
      this.length += literal.length;
    }
  }

  copy(from: number, length: number): void {
    for (let done = 0; done < length; done += MAX_COPY) {
      this.#reserve(MAX_INSTRUCTION);
      const opcode = this.length++;
      const offsetBits = this.#nonZeroBytes(from + done, 4);
      // A size of zero stands for MAX_COPY.
      const sizeBits = this.#nonZeroBytes(Math.min(length - done, MAX_COPY), 2);
      this.#bytes[opcode] = 0x80 | sizeBits << 4 | offsetBits;
    }
  }

  bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  /** Writes those of the value's low bytes that are not zero, and returns a bit for each. */
  #nonZeroBytes(value: number, count: number): number {
    let bits = 0;
    for (let place = 0; place < count; place++) {
      const byte = (value >>> 8 * place) & 0xff;
      if (byte === 0) continue;
      this.#bytes[this.length++] = byte;
      bits |= 1 << place;
    }
    return bits;
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.#bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + extra));
    grown.set(this.#bytes);
    this.#bytes = grown;
  }
}
