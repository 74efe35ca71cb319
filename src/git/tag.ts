import type { Oid } from "./hash.ts";
import { type Header, parseHeaded } from "./headers.ts";
import { type Identity, parseIdentity } from "./identity.ts";
import { corrupt, type ObjectType, typeNamed } from "./object.ts";
import type { ObjectStore } from "./objects/store.ts";

/** An annotated tag. Its signature, if any, is the end of its message. */
export interface Tag {
  readonly object: Oid;
  readonly type: ObjectType;
  readonly name: string;
  readonly tagger?: Identity;
  readonly extra?: readonly Header[];
  readonly message: string;
}

export function parseTag(bytes: Uint8Array, id: Oid = "object"): Tag {
  const { headers: [object, kind, name, ...rest], message } = parseHeaded(bytes);
  const type = kind?.[0] === "type" && typeNamed(kind[1]);
  if (object[0] !== "object" || !/^[0-9a-f]{40,64}$/.test(object[1]) || !type) {
    throw corrupt(`tag ${id}`, "it names no object");
  }
  if (name?.[0] !== "tag") throw corrupt(`tag ${id}`, "it has no name");
  const tagger = rest[0]?.[0] === "tagger" ? parseIdentity(rest[0][1]) : undefined;
  const extra = rest.slice(tagger ? 1 : 0);
  return { object: object[1], type, name: name[1], tagger, extra, message };
}

/** The first object that is not a tag, following tags from `id`. */
export function peel(objects: ObjectStore, id: Oid): Oid {
  while (objects.header(id)?.type === "tag") id = parseTag(objects.read(id).bytes, id).object;
  return id;
}
