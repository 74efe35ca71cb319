/** Inflates the entries of a pack that has no index yet, which is how their ends are found. */
import type { Zlib } from "node:zlib";
import { nativeZlib } from "../bulk.ts";
import { inflateChunks } from "../deflate.ts";
import { deflatedBound } from "./entry.ts";
import { chunksOf, type StoredBytes } from "./stored_bytes.ts";

const WRONG_SIZE = "an entry is not the size that it claims";

/** What zlib returns when it is asked for `info`, which its types do not say. */
type WithInfo = { readonly buffer: Uint8Array; readonly engine: Zlib };

/** An entry's content, and where its deflated bytes end. */
export function inflateEntry(
  data: StoredBytes,
  start: number,
  size: number,
): { readonly bytes: Uint8Array; readonly end: number } {
  const zlib = nativeZlib();
  const chunkSize = Math.max(size + 1, zlib.constants.Z_MIN_CHUNK);
  const options = { info: true, chunkSize, maxOutputLength: size + 1 };
  try {
    const stored = data.read(start, deflatedBound(size));
    const { buffer, engine } = zlib.inflateSync(stored, options) as unknown as WithInfo;
    if (buffer.length !== size) throw new Error(WRONG_SIZE);
    const bytes = new Uint8Array(buffer.buffer, buffer.byteOffset, size);
    return { bytes, end: start + engine.bytesWritten };
  } catch (error) {
    throw error instanceof RangeError ? new Error(WRONG_SIZE) : error;
  }
}

/** The same for an entry too large to hold, off this thread. Returns where it ends. */
export async function streamEntry(
  data: StoredBytes,
  start: number,
  size: number,
  onChunk: (chunk: Uint8Array) => void,
): Promise<number> {
  const inflater = inflateChunks(chunksOf(data, start, start + deflatedBound(size)));
  let inflated = 0;
  for await (const chunk of inflater) {
    if ((inflated += chunk.length) > size) break;
    onChunk(chunk);
  }
  if (inflated !== size) throw new Error(WRONG_SIZE);
  return start + (inflater as typeof inflater & Zlib).bytesWritten;
}
