import { basename, dirname, join, relative, resolve } from "pathe";
import { failure, notFound } from "../errors.ts";
import { realPath } from "../files.ts";
import { readCommit } from "../git/commit.ts";
import { type Oid, short } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { runGit } from "../git/stock.ts";

/** One line of a file. */
export interface Line {
  /** From the top of the repository. */
  readonly path: string;
  readonly number: number;
  readonly text: string;
}

/** The commit that last changed a line of the work tree's file, or of `HEAD`'s in a bare repository. */
export function blameLine(
  repo: Repository,
  cwd: string,
  file: string,
  number: number,
): { readonly commit: Oid; readonly line: Line } {
  // Only the folder's links are followed, as the file may be a link that git tracks.
  const full = join(realPath(resolve(cwd, dirname(file))), basename(file));
  const path = repo.workTree ? relative(repo.workTree, full) : file;
  // `-w`, because whoever re-indented a line is not why it is there.
  const args = ["blame", "--porcelain", "-w", `-L${number},${number}`, "--", path];
  const { code, text, stderr } = runGit(repo, args, { accept: "any" });
  if (code !== 0) {
    throw notFound(
      `cannot trace ${file}:${number}: ${stderr.replace(/^fatal: /, "")}`,
      "give a line of a file that is committed",
    );
  }
  const [commit] = text.split(" ", 1);
  if (commit === repo.hash.zero) {
    throw failure(`${file}:${number} is not committed yet`, "commit it, then ask again");
  }
  // Git gives the edge of a shallow clone every line that is older.
  if (repo.shallow().has(commit) && readCommit(repo.objects, commit).parents.length > 0) {
    throw failure(
      `this clone is shallow, and ${file}:${number} may be older than ${short(commit)}`,
      "run `git fetch --unshallow`, then ask again",
    );
  }
  const content = text.slice(text.indexOf("\n\t") + 2).replace(/\r$/, "");
  return { commit, line: { path, number, text: content } };
}
