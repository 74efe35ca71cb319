import { sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { isBulk, nativeCrypto } from "./bulk.ts";

/** An object id: bare, lower-case hex. */
export type Oid = string;

/** A repository's object format. */
export interface HashKind {
  readonly name: "sha1" | "sha256";
  /** The size of an id in bytes; it has twice as many hex digits. */
  readonly size: number;
  /** The id that stands for "none" on the wire. */
  readonly zero: Oid;
}

export const SHA1: HashKind = { name: "sha1", size: 20, zero: "0".repeat(40) };
export const SHA256: HashKind = { name: "sha256", size: 32, zero: "0".repeat(64) };

/** The hash kind that git calls `name`. */
export function hashNamed(name: string): HashKind | undefined {
  return [SHA1, SHA256].find((kind) => kind.name === name);
}

/** Whether `text` is a whole id of this kind. */
export function isOid(hash: HashKind, text: string): boolean {
  return text.length === hash.size * 2 && /^[0-9a-f]+$/.test(text);
}

/** The start of an id, for people. */
export function short(id: Oid): string {
  return id.slice(0, 7);
}

export interface Hasher {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
}

/** A running hash. `size` is about how many bytes it will be given. */
export function createHasher(hash: HashKind, size: number): Hasher {
  if (isBulk(size)) return nativeCrypto().createHash(hash.name);
  return hash.name === "sha1" ? sha1.create() : sha256.create();
}

/** The hash of the parts, one after another. */
export function digest(hash: HashKind, ...parts: readonly Uint8Array[]): Uint8Array {
  const hasher = createHasher(hash, parts.reduce((size, part) => size + part.length, 0));
  for (const part of parts) hasher.update(part);
  return hasher.digest();
}
