import { readAt } from "../../files.ts";

/** A file up to this size is read whole and closed, so that many small packs hold no files open. */
const SMALL_FILE = 64 * 1024;
const SMALLEST_WINDOW = 4 * 1024;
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

/** An open file, read through a window that widens for as long as the reading runs forwards. */
export class FileBytes implements StoredBytes {
  #start = 0;
  #window: Uint8Array = new Uint8Array();

  constructor(readonly file: Deno.FsFile, readonly size: number) {}

  read(offset: number, length: number): Uint8Array {
    const wanted = Math.max(0, Math.min(length, this.size - offset));
    const into = offset - this.#start;
    const held = this.#window.length;
    if (into >= 0 && into + wanted <= held) return this.#window.subarray(into, into + wanted);
    if (wanted >= CHUNK_BYTES) return readAt(this.file, offset, wanted);
    const ahead = into >= 0 && into <= 2 * held ? Math.min(2 * held, CHUNK_BYTES) : 0;
    this.#window = readAt(this.file, offset, Math.max(wanted, ahead, SMALLEST_WINDOW));
    this.#start = offset;
    return this.#window.subarray(0, wanted);
  }

  [Symbol.dispose](): void {
    this.file.close();
  }
}
