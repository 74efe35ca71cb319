/** Points' own files under the git directory. Each worktree has its own, and none is ever pushed. */
import type * as z from "zod/mini";
import { lockFile, readBytes, writeAtomically, type WriteOptions } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { formatJson, parseJson } from "../json.ts";

/** Any worktree of a clone, by its git directory. */
export type Worktree = Pick<Repository, "gitDir">;

/** A path below this worktree's `point/` folder. */
export function localPath(repo: Worktree, name: string): string {
  return `${repo.gitDir}/point/${name}`;
}

/** Held by whatever writes Points or these files, across all the worktrees of a clone. */
export function lockPoints(repo: Repository): Disposable {
  return lockFile(`${repo.commonDir}/point/lock`);
}

/** A stored file's value, or `undefined` if there is no such file. */
export function readLocal<T>(schema: () => z.ZodMiniType<T>, path: string): T | undefined {
  const bytes = readBytes(path);
  return bytes && parseJson(schema(), bytes, path, "delete that file; no Point is lost with it");
}

export function writeLocal(path: string, value: { version: 1 }, options?: WriteOptions): void {
  writeAtomically(path, formatJson(value), options);
}
