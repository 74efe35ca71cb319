import type { HashKind, Oid } from "../hash.ts";
import type { ObjectType } from "../object.ts";

/** What an entry is: a whole object, or a delta on a base named by offset or by id. */
export type EntryKind =
  & {
    /** The size of the entry's data once inflated. */
    readonly size: number;
  }
  & (
    | { readonly type: ObjectType }
    | { readonly type: "ofs-delta"; readonly distance: number }
    | { readonly type: "ref-delta"; readonly base: Oid }
  );

/** The start of a pack entry, which takes `length` bytes. The deflated data follows it. */
export type EntryHeader = EntryKind & { readonly length: number };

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

export function encodeEntryHeader(entry: EntryKind): Uint8Array {
  const bytes = [TYPES.indexOf(entry.type) << 4 | entry.size % 16];
  for (let rest = Math.floor(entry.size / 16); rest > 0; rest = Math.floor(rest / 128)) {
    bytes[bytes.length - 1] |= 0x80;
    bytes.push(rest % 128);
  }
  if (entry.type === "ref-delta") bytes.push(...Uint8Array.fromHex(entry.base));
  if (entry.type === "ofs-delta") {
    // Most significant first, and each byte but the last counts for one more than it says.
    const distance = [entry.distance % 128];
    for (let rest = Math.floor(entry.distance / 128); rest > 0; rest = Math.floor(rest / 128)) {
      distance.unshift(0x80 | --rest % 128);
    }
    bytes.push(...distance);
  }
  return new Uint8Array(bytes);
}

/** The header of a delta of either kind. */
export type DeltaEntry = Exclude<EntryHeader, { readonly type: ObjectType }>;

export function isDelta(entry: EntryHeader): entry is DeltaEntry {
  return entry.type === "ofs-delta" || entry.type === "ref-delta";
}

/** A pack does not record deflated sizes. No known encoder makes `size` bytes longer than this. */
export function deflatedBound(size: number): number {
  return size + Math.ceil(size / 7) + 512;
}
