const SLAB_BYTES = 32 * 1024;

let slab = new ArrayBuffer(0);
let used = 0;

/** Zeroed bytes. Small ones share a buffer, as making one costs more than filling it. */
export function allocate(size: number): Uint8Array<ArrayBuffer> {
  if (size > SLAB_BYTES / 8) return new Uint8Array(size);
  if (used + size > slab.byteLength) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
  return new Uint8Array(slab, (used += size) - size, size);
}

/** A copy of some bytes, allocated likewise. */
export function copyOf(bytes: Uint8Array): Uint8Array {
  const copy = allocate(bytes.length);
  copy.set(bytes);
  return copy;
}
