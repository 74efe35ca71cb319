import { Unzlib, unzlibSync, zlibSync } from "fflate/browser";
import type { Transform } from "node:stream";
import { concat } from "../bytes.ts";
import { isBulk, nativeZlib } from "./bulk.ts";

/** The level that git uses for loose objects. */
const FASTEST = 1;
const STREAM_CHUNK = 256 * 1024;

/** The bytes as a zlib stream. */
export function deflate(bytes: Uint8Array, level: 1 | 6 = FASTEST): Uint8Array {
  if (!isBulk(bytes.length)) return zlibSync(bytes, { level });
  return nativeZlib().deflateSync(bytes, { level, chunkSize: chunkSizeFor(bytes.length + 64) });
}

/** The `size` bytes in the zlib stream that `bytes` starts with. Throws if it holds another size. */
export function inflate(bytes: Uint8Array, size: number): Uint8Array {
  const room = size + 1;
  const content = isBulk(size)
    ? nativeZlib().inflateSync(bytes, { chunkSize: chunkSizeFor(room), maxOutputLength: room })
    : unzlibSync(bytes, { out: new Uint8Array(room) });
  if (content.length !== size) throw new Error(`expected ${size} bytes after inflating`);
  return new Uint8Array(content.buffer, content.byteOffset, size);
}

/** As much as can be inflated from the start of a zlib stream. */
export function inflateStart(bytes: Uint8Array): Uint8Array {
  if (isBulk(bytes.length)) {
    const zlib = nativeZlib();
    return zlib.inflateSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  }
  const chunks: Uint8Array[] = [];
  new Unzlib((chunk) => chunks.push(chunk)).push(bytes);
  return concat(chunks);
}

/** Deflates on another thread, a chunk at a time. */
export function deflateChunks(chunks: Chunks, level: 1 | 6 = FASTEST): AsyncIterable<Uint8Array> {
  return through(chunks, nativeZlib().createDeflate({ level, chunkSize: STREAM_CHUNK }));
}

/** Inflates the zlib stream that `chunks` starts with, a chunk at a time. */
export function inflateChunks(chunks: Chunks): AsyncIterable<Uint8Array> {
  return through(chunks, nativeZlib().createInflate({ chunkSize: STREAM_CHUNK }));
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

function through(chunks: Chunks, transform: Transform): AsyncIterable<Uint8Array> {
  // An error on either side destroys the transform, and so reaches whoever iterates over it.
  return globalThis.process.getBuiltinModule("node:stream").pipeline(chunks, transform, () => {});
}

function chunkSizeFor(size: number): number {
  return Math.max(size, nativeZlib().constants.Z_MIN_CHUNK);
}
