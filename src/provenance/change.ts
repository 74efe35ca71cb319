import { decode } from "../bytes.ts";
import { type Commit, readCommit, subjectOf } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { SUBMODULE_MODE, type TreeEntry } from "../git/tree.ts";
import { type FileChange, treeChanges } from "../git/tree_changes.ts";
import { once } from "../once.ts";
import { seek, type Sought } from "./calls.ts";
import {
  MAX_FILES_COMPARED,
  MAX_FILES_READ,
  MAX_LINES_SOUGHT,
  MAX_SOUGHT_FILE_BYTES,
} from "./limits.ts";

/** A code commit, and every clue in it to where it came from. */
export interface CodeChange {
  readonly id: Oid;
  readonly commit: Commit;
  readonly subject: string;
  /** By path, against the first parent. */
  readonly files: ReadonlyMap<string, FileChange>;
  /** The sessions that its message names. A squash may name several, indented or in a list. */
  readonly sessions: readonly string[];
  /** The commits that `cherry-pick -x` or `merge --squash` said it was made from. */
  readonly sources: readonly Oid[];
  /** Some of the lines that it adds, read when first asked for. */
  added(): readonly Sought[];
}

const SESSION = /^[ \t*-]*Session:[ \t]*(\S+)/gm;
const SOURCE = /^\(cherry picked from commit ([0-9a-f]{40,64})\)|^commit ([0-9a-f]{40,64})$/gm;

export function readChange(repo: Repository, id: Oid): CodeChange {
  const commit = readCommit(repo.objects, id);
  const [parent] = repo.shallow().has(id) ? [] : commit.parents;
  const before = parent && readCommit(repo.objects, parent).tree;
  const files = [...treeChanges(repo.objects, before, commit.tree).take(MAX_FILES_COMPARED)];
  return {
    id,
    commit,
    subject: subjectOf(commit),
    files: new Map(files.map((file) => [file.path, file])),
    added: once(() => seek(longestAdded(repo, files.slice(0, MAX_FILES_READ)))),
    sessions: [...new Set(commit.message.matchAll(SESSION).map((match) => match[1]))],
    sources: [...commit.message.matchAll(SOURCE).map((match) => match[1] ?? match[2])],
  };
}

/** From each file the longest of its new lines, which say the most. */
function longestAdded(repo: Repository, files: readonly FileChange[]): string[] {
  const share = Math.floor(MAX_LINES_SOUGHT / files.length);
  return files.flatMap(({ before, after }) => {
    const added = linesOf(repo, after).difference(linesOf(repo, before));
    return [...added].sort((a, b) => b.length - a.length).slice(0, share);
  });
}

/** A file that a partial clone left out has no lines here: it is not worth a fetch. */
function linesOf({ objects }: Repository, entry: TreeEntry | undefined): Set<string> {
  if (entry === undefined || entry.mode === SUBMODULE_MODE) return new Set();
  if ((objects.header(entry.id)?.size ?? Infinity) > MAX_SOUGHT_FILE_BYTES) return new Set();
  const { bytes } = objects.read(entry.id);
  if (bytes.includes(0)) return new Set();
  return new Set(decode(bytes).split("\n").map((line) => line.trim()).filter(Boolean));
}
