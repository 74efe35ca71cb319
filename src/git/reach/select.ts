import { readCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import { corrupt, MissingObject } from "../object.ts";
import { isCommit, type ObjectStore, readTyped } from "../objects/store.ts";
import { TreeCursor } from "../objects/tree_cursor.ts";
import { Pace } from "../pace.ts";
import { parseTag, peel } from "../tag.ts";
import { type History, stepsBetween } from "../walk.ts";
import { type Filter, NO_FILTER } from "./filter.ts";
import { Selection } from "./selection.ts";

const SHALLOW_EDGES = 64;

export interface Wanted {
  /** Objects of any type. */
  readonly wants: Iterable<Oid>;
  /** Commits or tags whose whole history the other side has. Those that we lack are ignored. */
  readonly haves?: Iterable<Oid>;
  readonly filter?: Filter;
  /** An earlier selection to add to. */
  readonly into?: Selection;
}

/** The trees that lie at one path, across all the commits. */
interface Folder {
  readonly path: number;
  readonly depth: number;
  readonly chosen: Oid[];
  readonly known: Oid[];
}

/**
 * The objects that `wants` reach and the other side lacks. Throws `MissingObject` for a commit,
 * tree or tag that is not here; blobs are listed without being looked for.
 *
 * Trees are compared path by path, so a folder that did not change is never opened. The price is
 * that a copy of something from such a folder is chosen again.
 */
export function selectObjects(history: History, wanted: Wanted): Promise<Selection> {
  return new Pace().run(select(history, wanted));
}

function* select(
  history: History,
  { wants, haves = [], filter = NO_FILTER, into }: Wanted,
): Generator<unknown, Selection> {
  const { objects } = history;
  const selection = into ?? new Selection(objects.hash);
  const known: Oid[] = [];
  for (const have of new Set(haves)) {
    const id = peel(objects, have);
    if (isCommit(objects, id)) known.push(id);
    if (id !== have) selection.add(have, "tag", "known");
    yield;
  }

  const tips: Oid[] = [];
  const named: Folder = { path: 0, depth: 0, chosen: [], known: [] };
  for (let id of new Set(wants)) {
    let type = objects.header(id)?.type;
    if (!type) throw new MissingObject(id);
    while (type === "tag") {
      selection.add(id, type, "chosen");
      ({ object: id, type } = parseTag(readTyped(objects, id, "tag"), id));
    }
    if (type === "commit") tips.push(id);
    else if (selection.add(id, type, "chosen") && type === "tree") named.chosen.push(id);
    yield;
  }

  const root: Folder = { path: 0, depth: 1, chosen: [], known: [] };
  const trees: Oid[] = [];
  // A shallow history hides the parents that would show which files the other side has.
  const parents = new Set(history.shallow().size > 0 ? known.slice(0, SHALLOW_EDGES) : []);
  const commits = known.length > 0
    ? yield* stepsBetween(history, tips, known)
    : ancestry(history, tips, selection);
  for (const commit of commits) {
    selection.add(commit.id, "commit", "chosen");
    trees.push(commit.tree);
    if (known.length > 0) commit.parents.forEach((parent) => parents.add(parent));
    yield;
  }
  for (const parent of parents) {
    if (!selection.add(parent, "commit", "known")) continue;
    const { tree } = readCommit(objects, parent);
    if (selection.add(tree, "tree", "known")) root.known.push(tree);
  }
  for (const tree of filter.depth > 0 ? trees : []) {
    if (selection.add(tree, "tree", "chosen")) root.chosen.push(tree);
  }

  // Breadth first, so that a tree is first met at its least depth.
  const folders = [named, root];
  for (const folder of folders) {
    if (folder.chosen.length === 0 || folder.depth >= filter.depth) continue;
    const below = yield* openFolder(objects, folder, selection, filter);
    for (const child of below) folders.push(child);
    folder.chosen.length = 0;
  }
  return selection;
}

/** All the commits that the tips reach, without the cost of putting them in order. */
function* ancestry(
  history: History,
  tips: readonly Oid[],
  selection: Selection,
): Generator<{ id: Oid; tree: Oid; parents: readonly Oid[] }> {
  const shallow = history.shallow();
  const stack = tips.toReversed();
  for (let id = stack.pop(); id; id = stack.pop()) {
    if (selection.standingOf(id) !== "unseen") continue;
    const { tree, parents } = readCommit(history.objects, id);
    yield { id, tree, parents };
    if (!shallow.has(id)) stack.push(...parents);
  }
}

/** Marks what the folder's trees hold, and returns the folders below it. */
function* openFolder(
  objects: ObjectStore,
  folder: Folder,
  selection: Selection,
  { blobSize }: Filter,
): Generator<void, Iterable<Folder>> {
  const below = new Map<number, Folder>();
  const isLeftOut = (blob: number): boolean =>
    blobSize === 0 ||
    (blobSize < Infinity && (objects.header(selection.ids.idOf(blob))?.size ?? 0) >= blobSize);

  for (const standing of ["known", "chosen"] as const) {
    for (const id of folder[standing]) {
      const cursor = new TreeCursor(readTyped(objects, id, "tree"), objects.hash);
      while (cursor.next()) {
        const { type } = cursor;
        if (!type) continue;
        const number = selection.ids.addAt(cursor.view, cursor.idStart);
        if (selection.meet(number, type) !== "unseen") continue;
        if (type === "blob" && standing === "chosen" && isLeftOut(number)) continue;
        const path = pathOf(folder.path, cursor);
        selection.set(number, standing, path);
        if (type === "blob") continue;
        if (!below.has(path)) {
          below.set(path, { path, depth: folder.depth + 1, chosen: [], known: [] });
        }
        below.get(path)![standing].push(selection.ids.idOf(number));
      }
      if (!cursor.isWhole()) throw corrupt(`tree ${id}`, "an entry is malformed");
      yield;
    }
  }
  return below.values();
}

/**
 * A hash of an entry's path. The high bits come from the end of its name, so that sorting by it
 * puts the versions of one file together, and files of one kind near them.
 */
function pathOf(folder: number, { bytes, nameStart, nameEnd }: TreeCursor): number {
  let ending = 0;
  let whole = folder;
  for (let at = nameStart; at < nameEnd; at++) {
    ending = (ending >>> 3) + (bytes[at] << 22) >>> 0;
    whole = Math.imul(whole ^ bytes[at], 0x01000193);
  }
  return (ending >>> 16 & 0x7fff) << 15 | whole >>> 17;
}
