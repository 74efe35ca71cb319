import { resolve } from "pathe";
import type { Context } from "../../context.ts";
import { failure, misuse } from "../../errors.ts";
import { listFolder } from "../../files.ts";
import type { HashKind } from "../../git/hash.ts";
import { initRepository, isGitDir } from "../../git/repository.ts";
import { isRepositoryName } from "../locate.ts";

export interface NewRepository {
  readonly name: string;
  readonly root?: string;
  readonly branch?: string;
  readonly hash?: HashKind;
}

/** What an interrupted `init` may have left. */
const OWN_FILES = ["objects", "refs", "config"];

/** Makes a bare repository that `serve` can serve, and gives its path. */
export function createRepository({ cwd }: Context, options: NewRepository): string {
  const { name, root = ".", branch, hash } = options;
  if (!isRepositoryName(name)) {
    throw misuse(
      `${JSON.stringify(name)} cannot name a repository`,
      "use letters, digits, `.`, `_` and `-`, and give the folder with --root",
    );
  }
  const path = resolve(cwd, root, name);
  if (!isGitDir(path) && listFolder(path).some((entry) => !OWN_FILES.includes(entry.name))) {
    throw failure(`${path} is not empty`, "choose another name");
  }
  const twin = path.endsWith(".git") ? path.slice(0, -".git".length) : `${path}.git`;
  if (isGitDir(twin)) {
    throw failure(`${twin} is already served under that name`, "choose another name");
  }
  using repo = initRepository(path, { branch, hash });
  return repo.gitDir;
}
