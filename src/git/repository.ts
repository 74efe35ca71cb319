import { resolve } from "pathe";
import type { Env } from "../context.ts";
import { failure, notFound } from "../errors.ts";
import { readText, stat, writeAtomically } from "../files.ts";
import { splitPaths } from "../find_program.ts";
import { type Config, configOf } from "./config.ts";
import { loadSettings, readConfigFile } from "./config/load.ts";
import { type HashKind, hashNamed, type Oid, SHA1 } from "./hash.ts";
import { ObjectDatabase } from "./objects/database.ts";
import type { ObjectStore } from "./objects/store.ts";
import { FileRefs } from "./refs/files.ts";
import { branchName, branchRef, checkRefName } from "./refs/name.ts";
import { ReftableRefs } from "./refs/reftable.ts";
import type { RefStore } from "./refs/store.ts";
import { git, type GitLocation } from "./stock.ts";

/** An open repository. A view of one is a copy with other `objects` or `refs`. */
export interface Repository extends GitLocation, Disposable {
  /** This worktree's git directory: `HEAD` and the index. */
  readonly gitDir: string;
  /** What all worktrees share: objects, refs and config. */
  readonly commonDir: string;
  /** `null` in a bare repository. */
  readonly workTree: string | null;
  readonly env: Env;
  readonly hash: HashKind;
  readonly config: Config;
  readonly objects: ObjectStore;
  /** The files behind `objects`, for code that works on packs or loose files as such. */
  readonly database: ObjectDatabase;
  readonly refs: RefStore;
  /** The commits whose parents a shallow clone left out. */
  shallow(): ReadonlySet<Oid>;
}

export interface OpenOptions {
  /** With none, only the repository's own config is read. */
  readonly env?: Env;
  /** The folder whose `.git` led here, if one did. */
  readonly workTree?: string;
}

const KNOWN_EXTENSIONS =
  /^extensions\.(noop|noop-v1|objectformat|refstorage|partialclone|preciousobjects|worktreeconfig|relativeworktrees)$/;

/** Whether a folder is a git directory. */
export function isGitDir(path: string): boolean {
  return Boolean(
    stat(`${path}/HEAD`)?.isFile && (stat(`${path}/objects`) ?? stat(`${path}/commondir`)),
  );
}

/** Opens the repository whose git directory is `path`. See `findRepository` to search for one. */
export function openRepository(path: string, options: OpenOptions = {}): Repository {
  const { env = {} } = options;
  const gitDir = resolve(path);
  if (!isGitDir(gitDir)) throw notFound(`${gitDir} is not a git repository`);
  const commonDir = resolve(gitDir, readText(`${gitDir}/commondir`)?.trim() ?? ".");
  const files = [readConfigFile(`${commonDir}/config`)];
  const own = configOf(files[0].settings, env);
  const hash = checkFormat(own, commonDir);

  if (own.boolean("extensions.worktreeConfig")) {
    files.push(readConfigFile(`${gitDir}/config.worktree`));
  }
  const refs: RefStore = own.get("extensions.refStorage") === "reftable"
    ? new ReftableRefs({ gitDir, workTree: null, env }, hash)
    : new FileRefs(gitDir, commonDir, hash);
  const branch = (): string | undefined => currentBranch({ refs }) ?? undefined;
  const config = configOf(loadSettings(files, { env, gitDir, branch }), env);

  // A linked worktree has its own folder, whatever the shared config says of the main one.
  const configured = gitDir === commonDir ? config.get("core.worktree") : undefined;
  const bare = gitDir === commonDir && config.boolean("core.bare") && !env.GIT_WORK_TREE;
  const chosen = configured && !env.GIT_WORK_TREE ? resolve(gitDir, configured) : options.workTree;
  const location = { gitDir, workTree: bare ? null : chosen ?? null, env };

  const database = new ObjectDatabase(
    resolve(env.GIT_OBJECT_DIRECTORY ?? `${commonDir}/objects`),
    hash,
    {
      alternates: splitPaths(env.GIT_ALTERNATE_OBJECT_DIRECTORIES),
      fetchMissing: promisorFetch(location, config),
    },
  );
  return {
    ...location,
    commonDir,
    hash,
    config,
    objects: database,
    database,
    refs,
    shallow: () => new Set(readText(`${commonDir}/shallow`)?.match(/\S+/g)),
    [Symbol.dispose]: () => database[Symbol.dispose](),
  };
}

/** The same repository, opened again so that reading a missing object never fetches it. */
export function withoutFetching({ gitDir, env }: Repository): Repository {
  return openRepository(gitDir, { env: { ...env, GIT_NO_LAZY_FETCH: "1" } });
}

/** The short name of the branch that `HEAD` is on, born or not; `null` when detached. */
export function currentBranch({ refs }: Pick<Repository, "refs">): string | null {
  const target = refs.target("HEAD");
  return target && branchName(target);
}

/** Makes a bare repository. `HEAD` comes last, so one that is half made is not taken for one. */
export function initRepository(
  path: string,
  { hash = SHA1, branch = "main" }: { hash?: HashKind; branch?: string } = {},
): Repository {
  checkRefName(branchRef(branch));
  if (isGitDir(path)) throw failure(`${path} is already a repository`, "choose another name");
  for (const folder of ["objects/info", "objects/pack", "refs/heads", "refs/tags"]) {
    Deno.mkdirSync(`${path}/${folder}`, { recursive: true });
  }
  const extended = hash.name !== "sha1";
  const core = `[core]\n\trepositoryformatversion = ${extended ? 1 : 0}\n\tbare = true\n`;
  const extensions = extended ? `[extensions]\n\tobjectformat = ${hash.name}\n` : "";
  writeAtomically(`${path}/config`, core + extensions);
  writeAtomically(`${path}/HEAD`, `ref: ${branchRef(branch)}\n`);
  return openRepository(path);
}

/** Git's rule: a program must not touch a repository that uses an extension it does not know. */
function checkFormat(own: Config, commonDir: string): HashKind {
  const version = Number(own.get("core.repositoryFormatVersion") ?? 0);
  const hash = hashNamed(own.get("extensions.objectFormat") ?? "sha1");
  const unknown = own.settings.find(({ key, value }) =>
    key === "extensions.refstorage"
      ? value !== "files" && value !== "reftable"
      : version > 0 && key.startsWith("extensions.") && !KNOWN_EXTENSIONS.test(key)
  );
  if (hash && version <= 1 && !unknown) return hash;
  throw failure(
    `${commonDir} uses ${unknown?.key ?? "a repository format"} that Waymark does not know`,
    "upgrade Waymark, or work in a clone made without it",
  );
}

/** How a partial clone gets what it left out. A remote that `fetch --all` skips has none to give. */
function promisorFetch(
  location: GitLocation,
  config: Config,
): ((ids: readonly Oid[]) => void) | undefined {
  const remote = config.get("extensions.partialClone") ??
    config.subsections("remote").find((name) =>
      config.boolean(`remote.${name}.promisor`) && !config.boolean(`remote.${name}.skipFetchAll`)
    );
  if (!remote || location.env.GIT_NO_LAZY_FETCH === "1") return undefined;
  const quietly = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"];
  const fetch = ["fetch", ...quietly, "--filter=blob:none", "--stdin", "--", remote];
  return (ids) => {
    git(location, ["-c", "fetch.negotiationAlgorithm=noop", ...fetch], { input: ids.join("\n") });
  };
}
