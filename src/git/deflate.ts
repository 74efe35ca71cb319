import { Unzlib, unzlibSync, zlibSync } from "fflate/browser";
import type { Transform } from "node:stream";
import { concat } from "../bytes.ts";
import { isBulk, nativeZlib } from "./bulk.ts";
import { inflateFirst, inflateInto } from "./inflater.ts";
import { allocate } from "./pack/allocate.ts";

/** The level that git uses for loose objects. */
const FASTEST = 1;
const STREAM_CHUNK = 256 * 1024;

/** The bytes as a zlib stream. */
export function deflate(bytes: Uint8Array, level: 0 | 1 | 6 = FASTEST): Uint8Array {
  if (!isBulk(bytes.length)) return zlibSync(bytes, { level });
  return nativeZlib().deflateSync(bytes, { level, chunkSize: chunkSizeFor(bytes.length + 64) });
}

/** The `size` bytes in the zlib stream that `bytes` starts with. Throws if it holds another size. */
export function inflate(bytes: Uint8Array, size: number): Uint8Array {
  const room = allocate(size + 1);
  if (isBulk(size)) inflateInto(bytes, room);
  else if (unzlibSync(bytes, { out: room }).length !== size) {
    throw new Error(`expected ${size} bytes after inflating`);
  }
  return room.subarray(0, size);
}

/** All of a short zlib stream whose size is not known. */
export function inflateAll(bytes: Uint8Array): Uint8Array {
  return isBulk(bytes.length) ? nativeZlib().inflateSync(bytes) : unzlibSync(bytes);
}

/** At least the first 32 bytes that the start of a zlib stream gives, if it gives so many. */
export function inflateStart(bytes: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  if (!isBulk(bytes.length)) new Unzlib((chunk) => chunks.push(chunk)).push(bytes);
  // fflate gives nothing of an uncompressed block until it has all of it.
  return chunks.some(({ length }) => length > 0) ? concat(chunks) : inflateFirst(bytes, 32);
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
