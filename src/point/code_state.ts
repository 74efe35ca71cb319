/** What a Point records of the code. The user's git is asked in ways that never write the index. */
import { resolve } from "pathe";
import { failure } from "../errors.ts";
import { ifPresent, remove } from "../files.ts";
import { readCommit, subjectOf } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import { currentBranch, type Repository } from "../git/repository.ts";
import { git, runGitAsync } from "../git/stock.ts";
import { treeChanges } from "../git/tree_changes.ts";
import type { Scanner } from "../secrets/scanner.ts";
import { MAX_CHANGED_FILES } from "./limits.ts";
import type { Manifest } from "./manifest.ts";
import { titleOf } from "./title.ts";
import type { Change } from "./trailers.ts";

/** The code branch and its head, which is `commit` if the Point is for one. */
export function codeState(repo: Repository, dirty: boolean, commit?: Oid): Manifest["git"] {
  const head = commit ?? repo.refs.get("HEAD");
  return { branch: currentBranch(repo), head, dirty, commit: commit ?? null };
}

/** Whether the work tree differs from its head. */
export async function isDirty(repo: Repository): Promise<boolean> {
  if (!repo.workTree) return false;
  const status = ["--no-optional-locks", "status", "--porcelain", "--no-renames"];
  return (await runGitAsync(repo, status)).stdout.length > 0;
}

/** The tree that `git commit` would commit now. */
export function stagedTree(repo: Repository): Oid {
  if (!repo.workTree) {
    throw failure("a bare repository has nothing staged", "run this in the work tree of a clone");
  }
  // `write-tree` updates the index that it reads, so it is given a copy.
  const index = resolve(repo.workTree, repo.env.GIT_INDEX_FILE ?? `${repo.gitDir}/index`);
  const copy = `${repo.gitDir}/point-index-${crypto.randomUUID()}.tmp`;
  try {
    ifPresent(() => Deno.copyFileSync(index, copy));
    return git(repo, ["write-tree"], { env: { GIT_INDEX_FILE: copy } });
  } finally {
    remove(copy);
  }
}

/** What a commit changed, against its first parent. */
export function changeOf(repo: Repository, id: Oid, scanner?: Scanner): Change {
  const commit = readCommit(repo.objects, id);
  const [parent] = repo.shallow().has(id) ? [] : commit.parents;
  const before = parent ? readCommit(repo.objects, parent).tree : undefined;
  const files = Iterator.from(treeChanges(repo.objects, before, commit.tree))
    .take(MAX_CHANGED_FILES).map(({ path, after }) => ({ path, blob: after?.id ?? null }));
  const { title: subject } = titleOf(subjectOf(commit), scanner);
  return { authored: commit.author.time, subject, files: files.toArray() };
}
