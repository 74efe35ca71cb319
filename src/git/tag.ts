import type { Oid } from "./hash.ts";
import { parseHeaded } from "./headers.ts";
import { corrupt, type ObjectType, typeNamed } from "./object.ts";
import type { ObjectStore } from "./objects/store.ts";

/** An annotated tag. Its signature, if any, is the end of its message. */
export interface Tag {
  readonly object: Oid;
  readonly type: ObjectType;
  readonly name: string;
  readonly message: string;
}

export function parseTag(bytes: Uint8Array, id: Oid = "object"): Tag {
  const { headers: [object, kind, name], message } = parseHeaded(bytes);
  const type = kind?.[0] === "type" && typeNamed(kind[1]);
  if (object[0] !== "object" || !/^[0-9a-f]{40,64}$/.test(object[1]) || !type) {
    throw corrupt(`tag ${id}`, "it names no object");
  }
  if (name?.[0] !== "tag") throw corrupt(`tag ${id}`, "it has no name");
  return { object: object[1], type, name: name[1], message };
}

/** The first object that is not a tag, following tags from `id`. */
export function peel(objects: ObjectStore, id: Oid): Oid {
  while (objects.header(id)?.type === "tag") id = parseTag(objects.read(id).bytes, id).object;
  return id;
}
