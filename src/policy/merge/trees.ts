import { type Commit, readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { MAX_TREE_DEPTH } from "../../git/pack/limits.ts";
import type { Repository } from "../../git/repository.ts";
import { isTree, TREE_MODE, type TreeEntry, writeTree } from "../../git/tree.ts";
import { type History, mergeBases } from "../../git/walk.ts";
import { MAX_MERGED_FILE_BYTES, MAX_MERGED_PATHS } from "../limits.ts";
import { mergeLines, type Sides } from "./lines.ts";
import { childrenOf, type HasOwnPath, ownPathFinder } from "./renames.ts";

/** A merged tree and the files in it whose lines were merged, or why there is none. */
export type Merge =
  | { readonly tree: Oid; readonly byLines: readonly string[] }
  | { readonly conflict: string };

type Entries = Sides<TreeEntry | undefined>;

/** Where a merge writes, and the paths that it could not merge. */
interface Work {
  readonly objects: ObjectStore;
  readonly conflicts: string[];
  readonly byLines: string[];
  readonly hasOwnPath: HasOwnPath;
  /** For each side, a path that it removed, and that the other did not leave alone. */
  readonly vacated: { ours?: string; theirs?: string };
  /** How many paths both sides have been seen to change. */
  contested: number;
}

const CONFLICTS_NAMED = 10;

/**
 * The three-way merge of two commits, written to `history.objects`. It does not follow renames:
 * where one could change the result, or anything else is in doubt, that is a conflict.
 */
export function mergeCommits(history: History, ours: Oid, theirs: Oid): Merge {
  const { objects } = history;
  const bases = mergeBases(history, ours, theirs);
  if (bases.length === 0) return { conflict: "the two sides share no history" };
  if (bases.length > 1) return { conflict: "the two sides have more than one merge base" };

  const root = (commit: Oid): TreeEntry => (
    { mode: TREE_MODE, name: "", id: readCommit(objects, commit).tree }
  );
  const hasOwnPath = ownPathFinder(objects);
  const work: Work = { objects, conflicts: [], byLines: [], hasOwnPath, vacated: {}, contested: 0 };
  const roots = { base: root(bases[0]), ours: root(ours), theirs: root(theirs) };
  const merged = mergeEntry(work, roots, []);
  if (work.contested > MAX_MERGED_PATHS) {
    return { conflict: `both sides changed over ${MAX_MERGED_PATHS} files and folders` };
  }
  for (const [side, other] of [["ours", "theirs"], ["theirs", "ours"]] as const) {
    const path = work.vacated[side];
    if (path !== undefined && hasOwnPath(roots[side], [roots.base, roots[other]])) {
      return {
        conflict: `both sides changed ${path}, and one may have renamed it or a file in it`,
      };
    }
  }
  if (work.conflicts.length > 0) return { conflict: bothChanged(work.conflicts) };
  return { tree: merged?.id ?? writeTree(objects, []), byLines: work.byLines };
}

/**
 * Whether a commit merges two parents and adds nothing: the door's own merge gives its tree. That
 * holds whatever `.gitattributes` says, as a merge by lines has only lines that its parents have.
 */
export function isPlainMerge(repo: Repository, { parents, tree }: Commit): boolean {
  if (parents.length !== 2) return false;
  using scratch = new Quarantine(repo);
  const merge = mergeCommits({ ...repo, objects: scratch }, parents[0], parents[1]);
  return "tree" in merge && merge.tree === tree;
}

/** Names the first few of the paths that conflict. */
export function bothChanged(paths: readonly string[]): string {
  const named = paths.slice(0, CONFLICTS_NAMED).join(", ");
  const more = paths.length - CONFLICTS_NAMED;
  return `both sides changed ${named}${more > 0 ? ` and ${more} more` : ""}`;
}

function mergeEntry(
  work: Work,
  sides: Entries,
  path: readonly string[],
): TreeEntry | undefined {
  const { base, ours, theirs } = sides;
  if (same(base, theirs)) return ours;
  if (same(base, ours)) return theirs;
  if (same(ours, theirs)) {
    if (work.hasOwnPath(base, [ours])) work.vacated.ours = work.vacated.theirs = path.join("/");
    return ours;
  }
  if (!ours) work.vacated.ours = path.join("/");
  if (!theirs) work.vacated.theirs = path.join("/");
  if (++work.contested > MAX_MERGED_PATHS) return undefined;

  if ([base, ours, theirs].every((entry) => !entry || isTree(entry))) {
    if (path.length < MAX_TREE_DEPTH) return mergeFolder(work, sides, path);
  } else if (isFile(base) && isFile(ours) && isFile(theirs)) {
    const file = mergeFile(work, { base, ours, theirs }, path);
    if (file) return file;
  }
  work.conflicts.push(path.join("/"));
}

function mergeFolder(
  work: Work,
  sides: Entries,
  path: readonly string[],
): TreeEntry | undefined {
  const [base, ours, theirs] = [sides.base, sides.ours, sides.theirs].map((folder) =>
    childrenOf(work.objects, folder)
  );
  const entries: TreeEntry[] = [];
  for (const name of new Set([...base.keys(), ...ours.keys(), ...theirs.keys()])) {
    // A name that is not UTF-8 would be written back changed.
    if (name.includes("\uFFFD")) work.conflicts.push(`the folder of ${[...path, name].join("/")}`);
    const children = { base: base.get(name), ours: ours.get(name), theirs: theirs.get(name) };
    const entry = mergeEntry(work, children, [...path, name]);
    if (entry) entries.push(entry);
  }
  if (entries.length === 0) return undefined;
  return { mode: TREE_MODE, name: path.at(-1) ?? "", id: writeTree(work.objects, entries) };
}

function mergeFile(
  { objects, byLines }: Work,
  { base, ours, theirs }: Sides<TreeEntry>,
  path: readonly string[],
): TreeEntry | undefined {
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode;
  if (ours.id === base.id) return { ...theirs, mode };
  if (theirs.id === base.id || theirs.id === ours.id) return { ...ours, mode };

  byLines.push(path.join("/"));
  const texts = [base, ours, theirs].map(({ id }) => mergeableText(objects, id));
  if (!texts.every((text) => text !== undefined)) return undefined;
  const merged = mergeLines({ base: texts[0], ours: texts[1], theirs: texts[2] });
  return merged && { ...ours, mode, id: objects.write("blob", merged) };
}

function mergeableText(objects: ObjectStore, id: Oid): Uint8Array | undefined {
  if ((objects.header(id)?.size ?? 0) > MAX_MERGED_FILE_BYTES) return undefined;
  const { bytes } = objects.read(id);
  return bytes.includes(0) ? undefined : bytes;
}

function same(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}

/** Whether an entry is a file, and no link, folder or submodule. */
export function isFile(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry !== undefined && (entry.mode & 0o170000) === 0o100000;
}
