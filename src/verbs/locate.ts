import { basename, resolve } from "pathe";
import type { Context } from "../context.ts";
import { misuse, notFound } from "../errors.ts";
import { stat } from "../files.ts";
import { findRepository, findRepositoryIfAny, gitDirAt } from "../git/discover.ts";
import { isGitDir, openRepository, type Repository } from "../git/repository.ts";

/** Which repository a hub verb acts on. */
export interface Location {
  /** A repository under `root`, or the current clone's remote. With none, the current repository. */
  readonly repo?: string;
  readonly root?: string;
  /** A command's first argument, which may have been meant as the repository. */
  readonly first?: string;
}

/** Opens the repository that a user named, or else the one that they are in. */
export function locateRepository({ cwd, env }: Context, location: Location): Repository {
  const { repo, root, first } = location;
  const folder = resolve(cwd, root ?? ".");
  if (repo === undefined) {
    const current = findRepositoryIfAny(folder, env);
    if (current) return current;
    if (first && isGitDir(resolve(folder, first))) {
      throw misuse(
        `an argument is missing after the repository ${first}`,
        "add --help to see which",
      );
    }
    throw notFound(
      `${folder} is not in a git repository, and none was named`,
      "run this in a clone, or give a repository's name as the first argument, before any id",
    );
  }

  const path = resolve(folder, repo);
  if (basename(path) !== ".git") {
    const bare = [path, `${path}.git`, path.replace(/\.git$/, "")].find(isGitDir);
    if (bare) return openRepository(bare, { env });
  }
  if (isGitDir(path) || gitDirAt(`${path}/.git`)) {
    return findRepository(path.replace(/\/\.git$/, ""), env);
  }

  const current = stat(folder) && findRepositoryIfAny(folder, env);
  if (current && namesOfRemotes(current).includes(repo.replace(/\.git$/, ""))) return current;
  current?.[Symbol.dispose]();
  throw notFound(
    `there is no repository ${JSON.stringify(repo)} in ${folder}`,
    current
      ? "leave the name out to mean this clone, or say where it is with --root"
      : `say where it is with --root, or make it with \`waymark init ${repo}\``,
  );
}

/** A remote goes by its own name, and by the last part of its URL. */
function namesOfRemotes({ config }: Repository): string[] {
  return config.subsections("remote").flatMap((remote) => {
    const url = config.get(`remote.${remote}.url`) ?? "";
    return [remote, url.replace(/(\/?\.git)?\/*$/, "").split(/[/:\\]/).at(-1)!];
  });
}

/** Whether a repository under a root may have this name. No such name leaves the root. */
export function isRepositoryName(name: string): boolean {
  return /^(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._-]{0,199}$/.test(name);
}
