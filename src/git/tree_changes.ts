import { failure } from "../errors.ts";
import type { Oid } from "./hash.ts";
import type { ObjectStore } from "./objects/store.ts";
import { compareNames } from "./order.ts";
import { MAX_TREE_DEPTH } from "./pack/limits.ts";
import { isTree, readTree, type TreeEntry } from "./tree.ts";

/** A file that differs between two trees. It has no `before` if added, no `after` if deleted. */
export interface FileChange {
  readonly path: string;
  readonly before?: TreeEntry;
  readonly after?: TreeEntry;
}

/** The files that differ, by path. Folders that are equal are not read. */
export function* treeChanges(
  objects: ObjectStore,
  before: Oid | undefined,
  after: Oid | undefined,
  folders: readonly string[] = [],
): Generator<FileChange> {
  if (before === after) return;
  if (folders.length > MAX_TREE_DEPTH) {
    throw failure(`a tree nests deeper than ${MAX_TREE_DEPTH} folders`);
  }
  const old = entriesByName(objects, before);
  const current = entriesByName(objects, after);
  for (const name of [...new Set([...old.keys(), ...current.keys()])].sort(compareNames)) {
    const sides = [old.get(name), current.get(name)];
    const [was, is] = sides.map((entry) => entry && !isTree(entry) ? entry : undefined);
    const [wasFolder, isFolder] = sides.map((entry) => entry && isTree(entry) ? entry : undefined);
    if (was?.id !== is?.id || was?.mode !== is?.mode) {
      yield { path: [...folders, name].join("/"), before: was, after: is };
    }
    yield* treeChanges(objects, wasFolder?.id, isFolder?.id, [...folders, name]);
  }
}

function entriesByName(objects: ObjectStore, tree: Oid | undefined): Map<string, TreeEntry> {
  return new Map(tree ? readTree(objects, tree).map((entry) => [entry.name, entry]) : []);
}
