import { concat, encode } from "../bytes.ts";
import type { HashKind, Oid } from "./hash.ts";
import { corrupt } from "./object.ts";
import { type ObjectStore, readTyped } from "./objects/store.ts";
import { FILE_MODE, KIND_BITS, TREE_MODE, TreeCursor } from "./objects/tree_cursor.ts";
import { compareNames } from "./order.ts";

export { FILE_MODE, SUBMODULE_MODE, SYMLINK_MODE, TREE_MODE } from "./objects/tree_cursor.ts";

export interface TreeEntry {
  readonly mode: number;
  readonly name: string;
  readonly id: Oid;
}

// A name may start with U+FEFF, which is then part of it.
const names = new TextDecoder("utf-8", { ignoreBOM: true });

export function isTree(entry: Pick<TreeEntry, "mode">): boolean {
  return (entry.mode & KIND_BITS) === TREE_MODE;
}

/** A tree's entries, in their stored order. */
export function parseTree(bytes: Uint8Array, hash: HashKind, id: Oid = "object"): TreeEntry[] {
  const entries: TreeEntry[] = [];
  const cursor = new TreeCursor(bytes, hash);
  while (cursor.next()) {
    const name = names.decode(bytes.subarray(cursor.nameStart, cursor.nameEnd));
    entries.push({ mode: cursor.mode, name, id: cursor.id });
  }
  if (!cursor.isWhole()) throw corrupt(`tree ${id}`, "an entry is malformed");
  return entries;
}

/** Encodes entries in git's order, in which a folder sorts as if its name ended in a slash. */
export function encodeTree(entries: readonly TreeEntry[]): Uint8Array {
  const key = (entry: TreeEntry): string => isTree(entry) ? `${entry.name}/` : entry.name;
  return concat(
    entries.toSorted((a, b) => compareNames(key(a), key(b))).flatMap(({ mode, name, id }) => [
      encode(`${mode.toString(8)} ${name}\0`),
      Uint8Array.fromHex(id),
    ]),
  );
}

export function readTree(objects: ObjectStore, id: Oid): TreeEntry[] {
  return parseTree(readTyped(objects, id, "tree"), objects.hash, id);
}

export function writeTree(objects: ObjectStore, entries: readonly TreeEntry[]): Oid {
  return objects.write("tree", encodeTree(entries));
}

/** Writes a flat tree of ordinary files, and their blobs. */
export function writeFiles(objects: ObjectStore, files: Readonly<Record<string, Uint8Array>>): Oid {
  const entries = Object.entries(files).map(([name, bytes]) => (
    { mode: FILE_MODE, name, id: objects.write("blob", bytes) }
  ));
  return writeTree(objects, entries);
}

/** The entry at a slash-separated path below a tree. The empty path is the tree itself. */
export function entryAt(objects: ObjectStore, tree: Oid, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { mode: TREE_MODE, name: "", id: tree };
  for (const name of path.split("/").filter(Boolean)) {
    if (!entry || !isTree(entry)) return undefined;
    entry = readTree(objects, entry.id).find((child) => child.name === name);
  }
  return entry;
}
