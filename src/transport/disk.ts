import type { Env } from "../context.ts";
import { failure } from "../errors.ts";
import { listFolder, stat } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { stampOfRefs } from "../git/refs/stamp.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { isGitDir, openRepository, type Repository } from "../git/repository.ts";
import { tipsUnder } from "./answers.ts";
import { gitTransport } from "./git/transport.ts";
import { askPrePushHook } from "./pre_push.ts";
import { pushUrlsOf, type Remote } from "./remote.ts";
import { LOGS, type Transport } from "./transport.ts";
import { pathOf } from "./url.ts";

/** The settings by which a repository asks git to do more with a push than to store it. */
const RECEIVING =
  /^(receive|transfer|hook)\.|^core\.(hookspath|sharedrepository)$|^extensions\.refstorage$/;

/**
 * The transport to a remote that is no hub. A folder is read directly, since git will not send a
 * log whose redacted blobs are gone. Anything else is reached through the user's git.
 */
export function plainTransport(repo: Repository, remote: Remote): Transport {
  const git = gitTransport(repo, remote);
  const path = pathOf(remote.url, repo.workTree ?? repo.gitDir);
  const gitDir = path &&
    [`${path}/.git`, path, `${path}.git`].find((folder) =>
      isGitDir(folder) && !stat(`${folder}/commondir`)
    );
  if (!gitDir) return git;
  const open = (): Repository => {
    const source = openRepository(gitDir, { env: envElsewhere(repo.env) });
    if (source.hash.name === repo.hash.name) return source;
    throw failure(`${git.name} uses ${source.hash.name}, and this repository ${repo.hash.name}`);
  };
  const listRefs = (prefixes: readonly string[]): Promise<Map<string, Oid>> =>
    Promise.try(() => {
      using source = open();
      return tipsUnder(source, prefixes);
    });
  return {
    name: git.name,
    listRefs,
    survey: (prefixes) =>
      Promise.resolve({ mark: stampOfRefs(gitDir, prefixes), read: () => listRefs(prefixes) }),
    async fetch(wants, { haves = [], into } = {}) {
      if (wants.length === 0) return;
      using source = open();
      const { copyHistory } = await import("./copy.ts");
      await copyHistory(source, repo, { wants: wants.map(({ id }) => id), haves }, into);
    },
    async push(updates, options = {}) {
      using target = open();
      if (needsGit(repo, remote, target, updates)) return await git.push(updates, options);
      if (!options.fromHook) await askPrePushHook(repo, remote, updates);
      const { copyRefs } = await import("./copy.ts");
      return await copyRefs(repo, target, updates, options);
    },
  };
}

/**
 * The user's own config counts in another repository, but not what git was told of this one. That
 * may be another user's, so nothing is fetched into it, which would run what its settings name.
 */
function envElsewhere(env: Env): Env {
  const kept = Object.entries(env).filter(([name]) =>
    !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name)
  );
  return { ...Object.fromEntries(kept), GIT_NO_LAZY_FETCH: "1" };
}

/**
 * Git reads every ref on both sides for each push, so logs are written directly where it would do
 * no more than store them: in the user's own repository, with no hook and no setting to obey.
 */
function needsGit(
  repo: Repository,
  remote: Remote,
  target: Repository,
  updates: readonly RefUpdate[],
): boolean {
  return updates.some(({ name, to }) => to === null || !name.startsWith(LOGS)) ||
    pushUrlsOf(repo.config, remote.name).join() !== remote.url ||
    repo.config.get(`remote.${remote.name}.receivepack`) !== undefined ||
    [repo, target].some(({ config }) => config.settings.some(({ key }) => RECEIVING.test(key))) ||
    stat(target.gitDir)?.uid !== Deno.uid() ||
    listFolder(`${target.gitDir}/hooks`).some(({ name }) => !name.endsWith(".sample"));
}
