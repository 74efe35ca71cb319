import { encode } from "../bytes.ts";
import { failure, WaymarkError } from "../errors.ts";
import { isBulk, nativeCrypto } from "./bulk.ts";
import { digest, type HashKind, type Oid } from "./hash.ts";

const TYPES = ["commit", "tree", "blob", "tag"] as const;

export type ObjectType = typeof TYPES[number];

/** The type that git calls `name`. */
export function typeNamed(name: string | undefined): ObjectType | undefined {
  return TYPES.find((type) => type === name);
}

export interface GitObject {
  readonly type: ObjectType;
  readonly bytes: Uint8Array;
}

/** What is known of an object without reading its content. */
export interface ObjectHeader {
  readonly type: ObjectType;
  readonly size: number;
}

/** What git hashes, and stores in a loose file, before an object's content. */
export function encodeHeader({ type, size }: ObjectHeader): Uint8Array {
  return encode(`${type} ${size}\0`);
}

/** The id that git gives this content. */
export function hashObject(hash: HashKind, type: ObjectType, bytes: Uint8Array): Oid {
  if (isBulk(bytes.length)) {
    // Text in and hex out spare three allocations, which is a tenth of a large push.
    const hasher = nativeCrypto().createHash(hash.name);
    return hasher.update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
  }
  return digest(hash, encodeHeader({ type, size: bytes.length }), bytes).toHex();
}

/** An object that something refers to is not in the repository. */
export class MissingObject extends WaymarkError {
  constructor(readonly id: Oid) {
    super(
      "failed",
      `object ${id} is missing`,
      "fetch it from a remote that has it; `git fsck` lists all that is missing",
    );
  }
}

/** Stored bytes are not what their format or their id says. */
export function corrupt(what: string, why: string): WaymarkError {
  return failure(
    `${what} is corrupt: ${why}`,
    "run `git fsck`, and restore what it names from another clone",
  );
}

/** A pack or its index is damaged, so any object may be out of reach: no reader may skip past it. */
export class DamagedPack extends WaymarkError {
  constructor(path: string, why: string) {
    const { message, hint } = corrupt(path, why);
    super("failed", message, hint);
  }
}
