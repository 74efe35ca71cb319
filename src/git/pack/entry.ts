import type { HashKind, Oid } from "../hash.ts";
import type { ObjectType } from "../object.ts";

/** The start of a pack entry: a whole object, or a delta on a base named by offset or by id. */
export type EntryHeader =
  & {
    /** The size of the entry's data once inflated. */
    readonly size: number;
    /** How many bytes this header takes. The deflated data follows it. */
    readonly length: number;
  }
  & (
    | { readonly type: ObjectType }
    | { readonly type: "ofs-delta"; readonly distance: number }
    | { readonly type: "ref-delta"; readonly base: Oid }
  );

/** Entry types by their number in a pack; 0 and 5 are not used. */
const TYPES = [
  undefined,
  "commit",
  "tree",
  "blob",
  "tag",
  undefined,
  "ofs-delta",
  "ref-delta",
] as const;

/** No header is longer: ten bytes of size, then a SHA-256 id. */
export const MAX_ENTRY_HEADER = 42;

export function parseEntryHeader(bytes: Uint8Array, hash: HashKind): EntryHeader {
  let length = 0;
  const next = (): number => {
    if (length >= Math.min(bytes.length, MAX_ENTRY_HEADER)) {
      throw new Error("an entry is cut short");
    }
    return bytes[length++];
  };

  let byte = next();
  const type = TYPES[(byte >> 4) & 7];
  let size = byte & 0x0f;
  for (let scale = 16; byte & 0x80; scale *= 128) size += ((byte = next()) & 0x7f) * scale;
  if (!type) throw new Error("an entry has an unknown type");

  if (type === "ofs-delta") {
    let distance = (byte = next()) & 0x7f;
    while (byte & 0x80) distance = (distance + 1) * 128 + ((byte = next()) & 0x7f);
    return { type, size, length, distance };
  }
  if (type === "ref-delta") {
    const base = bytes.subarray(length, length + hash.size);
    if (base.length < hash.size) throw new Error("an entry is cut short");
    return { type, size, length: length + hash.size, base: base.toHex() };
  }
  return { type, size, length };
}
