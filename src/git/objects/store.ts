import { failure } from "../../errors.ts";
import type { Chunks } from "../deflate.ts";
import type { HashKind, Oid } from "../hash.ts";
import type { GitObject, ObjectHeader, ObjectType } from "../object.ts";

/** Somewhere that objects can be read from. */
export interface ObjectSource {
  has(id: Oid): boolean;
  /** The object, or `undefined` if it is not here. Damage is an error, never an absence. */
  find(id: Oid): GitObject | undefined;
  header(id: Oid): ObjectHeader | undefined;
  /** An object's content a chunk at a time, for those too large to hold. */
  stream(id: Oid): Chunks | undefined;
}

/** A repository's objects. */
export interface ObjectStore extends ObjectSource {
  readonly hash: HashKind;
  /** The object, fetched first if a partial clone left it out. Throws `MissingObject`. */
  read(id: Oid): GitObject;
  /** Fetches in one request those of `ids` that a partial clone left out. */
  prefetch(ids: Iterable<Oid>): void;
  write(type: ObjectType, bytes: Uint8Array): Oid;
}

/** All that it takes to follow commits. */
export type ObjectReader = Pick<ObjectStore, "read">;

/** The content of an object that must be of one type. */
export function readTyped(objects: ObjectReader, id: Oid, type: ObjectType): Uint8Array {
  const object = objects.read(id);
  if (object.type !== type) throw failure(`object ${id} is a ${object.type}, not a ${type}`);
  return object.bytes;
}

/** Whether an object is here, and is a commit. */
export function isCommit(objects: ObjectSource, id: Oid): boolean {
  return objects.header(id)?.type === "commit";
}
