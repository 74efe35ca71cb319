import type { Chunks } from "../deflate.ts";
import { createHasher, type HashKind, type Oid } from "../hash.ts";
import { encodeHeader, type ObjectHeader } from "../object.ts";

/** A blob above this size is streamed, not held. */
export const LARGE_BLOB = 2 * 1024 * 1024;

/** The id of an object that comes in chunks. Throws as soon as they are not the header's size. */
export async function hashChunks(
  hash: HashKind,
  header: ObjectHeader,
  chunks: Chunks,
): Promise<Oid> {
  const hasher = createHasher(hash, header.size);
  hasher.update(encodeHeader(header));
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > header.size) break;
    hasher.update(chunk);
  }
  if (size !== header.size) throw new Error("an object is not the size that it claims");
  return hasher.digest().toHex();
}
