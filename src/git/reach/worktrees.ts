/** What holds on to objects without being a ref: the work trees' heads and staged files. */
import { listFolder, readBytes, readText } from "../../files.ts";
import { isOid, type Oid } from "../hash.ts";
import type { Repository } from "../repository.ts";

/** The git directory of every work tree, and the shared one. */
export function gitDirsOf({ commonDir }: Repository): string[] {
  const linked = listFolder(`${commonDir}/worktrees`);
  return [commonDir, ...linked.map(({ name }) => `${commonDir}/worktrees/${name}`)];
}

/** The commits that work trees have checked out on no branch. */
export function worktreeHeads(repo: Repository): Oid[] {
  return gitDirsOf(repo)
    .map((gitDir) => readText(`${gitDir}/HEAD`)?.trim() ?? "")
    .filter((head) => isOid(repo.hash, head));
}

/** Tells whether any index names an object. Every index version keeps ids as their plain bytes. */
export function isStaged(repo: Repository): (id: Oid) => boolean {
  const indexes = gitDirsOf(repo).flatMap((gitDir) =>
    listFolder(gitDir)
      .filter(({ name }) => name === "index" || name.startsWith("sharedindex."))
      .map(({ name }) => readBytes(`${gitDir}/${name}`)?.toHex() ?? "")
  );
  return (id) => indexes.some((index) => index.includes(id));
}
