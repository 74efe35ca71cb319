import { readAt } from "../../files.ts";
import { BaseCache } from "./base_cache.ts";

/** A file up to this size is read whole and closed, so that many small packs hold no files open. */
const SMALL_FILE = 64 * 1024;
const BLOCK_BYTES = 8 * 1024;
const OVERLAP = 2 * 1024;
/** How much is read at a time when streaming. */
export const CHUNK_BYTES = 256 * 1024;

/** Bytes that can be read at any offset, wherever they are kept. */
export interface StoredBytes extends Disposable {
  readonly size: number;
  /** Up to `length` bytes; fewer only at the end. They may be shared, and must not be changed. */
  read(offset: number, length: number): Uint8Array;
}

/** Bytes that are already in memory. */
export function heldBytes(bytes: Uint8Array): StoredBytes {
  return {
    size: bytes.length,
    read: (offset, length) => bytes.subarray(offset, offset + length),
    [Symbol.dispose]: () => {},
  };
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

/** Blocks read lately, shared by all files so that memory does not grow with their number. */
const blocks = new BaseCache<number, { readonly bytes: Uint8Array }>(12 * 1024 * 1024);
/** Each open file takes the next range of keys in `blocks`. */
let nextKey = 0;

/** An open file. Small reads come from blocks that overlap, so that few straddle two. */
export class FileBytes implements StoredBytes {
  readonly #firstKey = nextKey;

  constructor(readonly file: Deno.FsFile, readonly size: number) {
    nextKey += Math.floor(size / BLOCK_BYTES) + 1;
  }

  read(offset: number, length: number): Uint8Array {
    const wanted = Math.min(length, this.size - offset);
    if (wanted <= 0) return new Uint8Array();
    const start = offset % BLOCK_BYTES;
    if (start + wanted > BLOCK_BYTES + OVERLAP) return readAt(this.file, offset, wanted);
    const key = this.#firstKey + (offset - start) / BLOCK_BYTES;
    let block = blocks.get(key);
    if (!block) {
      blocks.set(key, block = { bytes: readAt(this.file, offset - start, BLOCK_BYTES + OVERLAP) });
    }
    return block.bytes.subarray(start, start + wanted);
  }

  [Symbol.dispose](): void {
    this.file.close();
    blocks.forget((key) =>
      key >= this.#firstKey && key <= this.#firstKey + this.size / BLOCK_BYTES
    );
  }
}
