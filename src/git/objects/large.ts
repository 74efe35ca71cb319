import type { Chunks } from "../deflate.ts";
import { createHasher, type HashKind, type Oid } from "../hash.ts";
import { encodeHeader, hashObject, type ObjectHeader, type ObjectType } from "../object.ts";
import type { ObjectSource } from "./store.ts";

/** A blob above this size is streamed, not held. */
export const LARGE_BLOB = 2 * 1024 * 1024;

/** What a stored object hashes to, if it is there, and its content unless it is a large blob. */
export async function rehash(
  hash: HashKind,
  source: ObjectSource,
  id: Oid,
): Promise<{ id: Oid; type: ObjectType; bytes?: Uint8Array } | undefined> {
  const header = source.header(id);
  const chunks = header?.type === "blob" && header.size > LARGE_BLOB && source.stream(id);
  if (chunks) return { id: await hashChunks(hash, header, chunks), type: "blob" };
  const object = header && source.find(id);
  return object && { ...object, id: hashObject(hash, object.type, object.bytes) };
}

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
