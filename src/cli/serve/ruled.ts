import { basename } from "pathe";
import { failure, notFound } from "../../errors.ts";
import { FileRefs } from "../../git/refs/files.ts";
import type { Repository } from "../../git/repository.ts";
import type { Reach } from "../../scopes.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { loadRules, rulesPath } from "../../wake/load.ts";
import type { Ruled } from "../../wake/supervisor.ts";

/** A workspace's name and wake rules. Throws if it has none, or they have a mistake. */
export function ruledOf({ repo, context }: Workspace): Ruled {
  const rules = loadRules(repo, context.env);
  if (rules === undefined) {
    throw notFound(
      `there is no ${rulesPath(repo)}`,
      'write one, such as {"rules": [{"ref": "refs/hub/task/*", "run": ["./agent"]}]}',
    );
  }
  if (!(repo.refs instanceof FileRefs)) {
    throw failure(
      "this repository keeps its refs in reftable, which only git can read, and wake runs no git",
      "convert it with `git refs migrate --ref-format=files`",
    );
  }
  const name = basename(repo.commonDir.replace(/\/?\.git$/, ""));
  return { name, gitDir: repo.commonDir, rules };
}

/** What a dispatcher needs of the disk, to work for this one repository. */
export function reachOf(repo: Repository): Reach {
  return {
    root: repo.commonDir,
    borrowed: repo.database.looseFolders().map(({ folder }) => folder),
  };
}
