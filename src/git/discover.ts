import { dirname, resolve } from "pathe";
import type { Env } from "../context.ts";
import { failure, notFound } from "../errors.ts";
import { readText, stat } from "../files.ts";
import { splitPaths } from "../find_program.ts";
import { expandHome } from "../home.ts";
import { shellQuote } from "../program.ts";
import { configOf } from "./config.ts";
import { loadSettings } from "./config/load.ts";
import { isGitDir, openRepository, type Repository } from "./repository.ts";

/** The repository that git would use in `cwd`. Throws if there is none. */
export function findRepository(cwd: string, env: Env): Repository {
  const repo = findRepositoryIfAny(cwd, env);
  if (repo) return repo;
  throw notFound(
    `${resolve(cwd)} is not in a git repository`,
    "run this in a clone, or name one with -C DIR",
  );
}

/** The repository that git would use in `cwd`, if there is one. */
export function findRepositoryIfAny(cwd: string, env: Env): Repository | undefined {
  const namedTree = env.GIT_WORK_TREE ? resolve(cwd, env.GIT_WORK_TREE) : undefined;
  if (env.GIT_DIR) {
    const named = resolve(cwd, env.GIT_DIR);
    return openRepository(gitDirAt(named) ?? named, { env, workTree: namedTree ?? resolve(cwd) });
  }

  const ceilings = splitPaths(env.GIT_CEILING_DIRECTORIES).map((path) => resolve(path));
  for (let folder = resolve(Deno.realPathSync(cwd));; folder = dirname(folder)) {
    const below = gitDirAt(resolve(folder, ".git"));
    if (below || isGitDir(folder)) {
      checkOwner(folder, below ?? folder, env);
      return openRepository(below ?? folder, { env, workTree: namedTree ?? (below && folder) });
    }
    if (dirname(folder) === folder || ceilings.includes(dirname(folder))) return undefined;
  }
}

/** A `.git` is the git directory itself or, in a submodule or linked worktree, a file naming it. */
export function gitDirAt(path: string): string | undefined {
  if (!stat(path)?.isFile) return isGitDir(path) ? path : undefined;
  const named = /^gitdir: (.+)/.exec(readText(path) ?? "")?.[1];
  const gitDir = named && resolve(dirname(path), named);
  if (gitDir && isGitDir(gitDir)) return gitDir;
  throw failure(
    `${path} does not lead to a git repository`,
    "if it was moved, run `git worktree repair`",
  );
}

/** Another user's config and hooks could run their programs as us, so git wants leave first. */
function checkOwner(top: string, gitDir: string, env: Env): void {
  const me = Deno.uid();
  if (me === null) return;
  const mine = me === 0 && env.SUDO_UID ? [me, Number(env.SUDO_UID)] : [me];
  if ([top, gitDir].every((path) => mine.includes(Deno.statSync(path).uid!))) return;

  const listed = configOf(loadSettings([], { env }), env).all("safe.directory");
  const trusted = listed.slice(listed.lastIndexOf("") + 1).map((path) => expandHome(path, env));
  const covers = (path: string): boolean =>
    path === "*" ||
    (path.endsWith("/*") ? top.startsWith(path.slice(0, -1)) : resolve(path) === top);
  if (trusted.some(covers)) return;
  throw failure(
    `${top} belongs to another user`,
    `if you trust it, run \`git config --global --add safe.directory ${shellQuote(top)}\``,
  );
}
