/** What an object costs beyond its content. */
const OVERHEAD = 256;

/**
 * What was used lately, such as the objects that the next deltas are likely to be built on. It keeps two
 * generations and drops the older whole. (`lru-cache` would add a third to a command's start-up.)
 */
export class BaseCache<Key, Value extends { readonly bytes: Uint8Array }> {
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();
  /** Small objects share a buffer, and one of them is enough to keep all of it in memory. */
  #youngBuffers = new Set<ArrayBufferLike>();
  #youngBytes = 0;

  /** It exceeds `maxBytes` only to keep the latest objects when they are larger than that. */
  constructor(readonly maxBytes: number) {}

  get(key: Key): Value | undefined {
    const young = this.#young.get(key);
    if (young) return young;
    const old = this.#old.get(key);
    if (old) this.set(key, old);
    return old;
  }

  set(key: Key, object: Value): void {
    const { buffer } = object.bytes;
    if (this.#youngBytes + this.#costOf(buffer) > this.maxBytes / 2) this.#age();
    this.#young.set(key, object);
    this.#youngBytes += this.#costOf(buffer);
    this.#youngBuffers.add(buffer);
  }

  clear(): void {
    this.#age();
    this.#old.clear();
  }

  #age(): void {
    this.#old = this.#young;
    this.#young = new Map();
    this.#youngBuffers = new Set();
    this.#youngBytes = 0;
  }

  #costOf(buffer: ArrayBufferLike): number {
    return OVERHEAD + (this.#youngBuffers.has(buffer) ? 0 : buffer.byteLength);
  }
}
