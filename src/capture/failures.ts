// A hook may not break the agent or the commit, so it leaves its failure here for `doctor`.
import { hintOf, messageOf } from "../errors.ts";
import { listFolder, readText, remove, stat, writeAtomically } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { capturePath } from "./config.ts";

/** The last failure of one hook. */
export interface HookFailure {
  readonly hook: string;
  readonly at: string;
  readonly message: string;
}

/** The folder with one file for each hook that has failed. */
function failuresFolder(repo: Repository): string {
  return capturePath(repo, "failures");
}

/** Keeps a failure, in place of that hook's previous one, and gives it as a sentence. */
export function recordFailure(repo: Repository, hook: string, error: unknown): string {
  const hint = hintOf(error);
  const message = messageOf(error) + (hint ? ` (${hint})` : "");
  writeAtomically(`${failuresFolder(repo)}/${hook}`, message, { durable: false });
  return `Waymark's ${hook} hook failed: ${message}`;
}

export function listFailures(repo: Repository): HookFailure[] {
  return listFolder(failuresFolder(repo)).map(({ name }) => {
    const path = `${failuresFolder(repo)}/${name}`;
    const at = stat(path)?.mtime?.toISOString() ?? "";
    return { hook: name, at, message: readText(path)?.trim() ?? "" };
  });
}

export function clearFailures(repo: Repository): void {
  remove(failuresFolder(repo));
}
