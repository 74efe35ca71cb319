import { readAt, readInto } from "../../files.ts";
import { allocate } from "./allocate.ts";

/** A file up to this size is read whole and closed, so that many small packs hold no files open. */
const SMALL_FILE = 64 * 1024;
/** How much is read at a time when streaming. */
export const CHUNK_BYTES = 256 * 1024;

/** Bytes that can be read at any offset, wherever they are kept. */
export interface StoredBytes extends Disposable {
  readonly size: number;
  /** Up to `length` bytes; fewer only at the end. They may be shared, and must not be changed. */
  read(offset: number, length: number): Uint8Array;
  /** The same without a copy, and so good only until the next read of any file. */
  peek(offset: number, length: number): Uint8Array;
}

/** Bytes that are already in memory. */
export function heldBytes(bytes: Uint8Array): StoredBytes {
  const read = (offset: number, length: number): Uint8Array =>
    bytes.subarray(offset, offset + length);
  return { size: bytes.length, read, peek: read, [Symbol.dispose]: () => {} };
}

/** A file as it is now. It stays readable if it is removed meanwhile. */
export function openBytes(path: string): StoredBytes & { readonly modified: number } {
  using opened = new DisposableStack();
  const file = opened.use(Deno.openSync(path));
  const { size, mtime } = file.statSync();
  const modified = mtime?.getTime() ?? 0;
  if (size <= SMALL_FILE) return { ...heldBytes(readAt(file, 0, size)), modified };
  opened.move();
  return Object.assign(new FileBytes(file, size), { modified });
}

/** A range, a chunk at a time. */
export function* chunksOf(stored: StoredBytes, start: number, end: number): Generator<Uint8Array> {
  for (let at = start; at < end; at += CHUNK_BYTES) {
    yield stored.read(at, Math.min(CHUNK_BYTES, end - at));
  }
}

/** The same for a reader that is done with each chunk at once. */
export function* peeksOf(stored: StoredBytes, start: number, end: number): Generator<Uint8Array> {
  for (let at = start; at < end; at += CHUNK_BYTES) {
    yield stored.peek(at, Math.min(CHUNK_BYTES, end - at));
  }
}

/** Blocks overlap, so that few small reads straddle two. */
const BLOCK_BYTES = 8 * 1024;
const SLOT_BYTES = BLOCK_BYTES + 2 * 1024;
const SLOTS = 256;

/**
 * The blocks read lately from all files, then room for one longer read. The memory is used again
 * and again: reading a block costs far less than allocating one.
 */
let cache: { readonly bytes: Uint8Array; readonly keys: Float64Array } | undefined;
/** Each open file takes the next range of keys. */
let nextKey = 1;

/** An open file. */
export class FileBytes implements StoredBytes {
  readonly #firstKey = nextKey;

  constructor(readonly file: Deno.FsFile, readonly size: number) {
    nextKey += Math.floor(size / BLOCK_BYTES) + 1;
  }

  read(offset: number, length: number): Uint8Array {
    const bytes = allocate(Math.max(0, Math.min(length, this.size - offset)));
    return readInto(this.file, offset, bytes);
  }

  peek(offset: number, length: number): Uint8Array {
    const wanted = Math.min(length, this.size - offset);
    if (wanted <= 0 || wanted > CHUNK_BYTES) return this.read(offset, length);
    const { bytes, keys } = cache ??= {
      bytes: new Uint8Array(SLOTS * SLOT_BYTES + CHUNK_BYTES),
      keys: new Float64Array(SLOTS),
    };
    const within = offset % BLOCK_BYTES;
    if (within + wanted > SLOT_BYTES) {
      return readInto(this.file, offset, bytes.subarray(bytes.length - wanted));
    }
    const key = this.#firstKey + (offset - within) / BLOCK_BYTES;
    const slot = key % SLOTS;
    const start = slot * SLOT_BYTES;
    if (keys[slot] !== key) {
      keys[slot] = 0;
      const end = start + Math.min(SLOT_BYTES, this.size - offset + within);
      const { length } = readInto(this.file, offset - within, bytes.subarray(start, end));
      if (start + length < end) throw new Error("it was cut short while it was open");
      keys[slot] = key;
    }
    return bytes.subarray(start + within, start + within + wanted);
  }

  [Symbol.dispose](): void {
    this.file.close();
  }
}
