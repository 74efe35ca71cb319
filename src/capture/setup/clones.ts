// Hooks in the user's own settings serve every enabled clone, and go when the last one does.
import { join } from "pathe";
import { listFolder, readText, remove, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { requireHome } from "../../harness/homes.ts";
import { digestOf } from "../../harness/ids.ts";
import { capturePath, type WiredFile } from "../config.ts";
import { unwire } from "./agent_files.ts";

function folderOf({ env }: Repository): string {
  return join(env.XDG_STATE_HOME || join(requireHome(env), ".local/state"), "waymark/clones");
}

/** Notes that this clone relies on the user's settings. */
export function rememberClone(repo: Repository): void {
  writeAtomically(join(folderOf(repo), digestOf(repo.commonDir)), repo.commonDir);
}

/** Takes our hooks out of those of the user's files that no other clone relies on, and gives them. */
export function forgetClone(repo: Repository, files: readonly WiredFile[]): WiredFile[] {
  const theirs = files.filter(({ scope }) => scope === "user");
  if (theirs.length === 0) return [];
  const unused = theirs.filter(({ path }) => !isUsedElsewhere(repo, path));
  unused.forEach(unwire);
  remove(join(folderOf(repo), digestOf(repo.commonDir)));
  return unused;
}

/** Whether another clone that is still enabled relies on this file of the user's. */
function isUsedElsewhere(repo: Repository, path: string): boolean {
  return listFolder(folderOf(repo))
    .flatMap(({ name }) => readText(join(folderOf(repo), name)) ?? [])
    .filter((commonDir) => commonDir !== repo.commonDir)
    .some((commonDir) =>
      readText(capturePath({ commonDir }, "config.json"))?.includes(JSON.stringify(path))
    );
}
