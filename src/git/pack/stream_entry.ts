import type { Zlib } from "node:zlib";
import { inflateChunks } from "../deflate.ts";
import { deflatedBound } from "./entry.ts";
import { chunksOf, type StoredBytes } from "./stored_bytes.ts";

/** Inflates an entry too large to hold, off this thread, and returns where it ends. */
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
  if (inflated !== size) throw new Error("an entry is not the size that it claims");
  return start + (inflater as typeof inflater & Zlib).bytesWritten;
}
