import type { Transform } from "node:stream";
import { nativeZlib } from "./bulk.ts";
import { inflateInto } from "./inflater.ts";
import { allocate } from "./pack/allocate.ts";

/** The level that git uses for loose objects. */
const FASTEST = 1;
const STREAM_CHUNK = 256 * 1024;

/** The bytes as a zlib stream. */
export function deflate(bytes: Uint8Array, level: 1 | 6 = FASTEST): Uint8Array {
  return nativeZlib().deflateSync(bytes, { level, chunkSize: bytes.length + 64 });
}

/** The `size` bytes in the zlib stream that `bytes` starts with. Throws if it holds another size. */
export function inflate(bytes: Uint8Array, size: number): Uint8Array {
  const room = allocate(size + 1);
  inflateInto(bytes, room);
  return room.subarray(0, size);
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
