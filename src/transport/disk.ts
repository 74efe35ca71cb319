import { failure } from "../errors.ts";
import { stat } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { stampOfRefs } from "../git/refs/stamp.ts";
import { isGitDir, openRepository, type Repository } from "../git/repository.ts";
import { tipsUnder } from "./marks.ts";
import { receivePack } from "./packs.ts";
import type { Transport } from "./transport.ts";

/**
 * A transport to a folder that reads it directly, since git will not send a log whose redacted
 * blobs are gone. Pushes are left to `git`, so that the hooks on both sides run.
 */
export function readingFromDisk(repo: Repository, path: string, git: Transport): Transport {
  const gitDir = [`${path}/.git`, path, `${path}.git`].find((folder) =>
    isGitDir(folder) && !stat(`${folder}/commondir`)
  );
  if (gitDir === undefined) return git;
  const open = (): Repository => {
    // Only its files are read: no setting of a repository that may be another user's is obeyed.
    const source = openRepository(gitDir, { env: { PATH: repo.env.PATH, GIT_NO_LAZY_FETCH: "1" } });
    if (source.hash.name === repo.hash.name) return source;
    throw failure(`${git.name} uses ${source.hash.name}, and this repository ${repo.hash.name}`);
  };
  const listRefs = (prefixes: readonly string[]): Promise<Map<string, Oid>> =>
    Promise.try(() => {
      using source = open();
      return tipsUnder(source, prefixes);
    });
  return {
    ...git,
    listRefs,
    survey: (prefixes) =>
      Promise.resolve({
        mark: stampOfRefs(gitDir, prefixes),
        read: () => listRefs(prefixes),
      }),
    async fetch(wants, { haves = [], into } = {}) {
      if (wants.length === 0) return;
      using source = open();
      const { packFor } = await import("../git/pack/outgoing.ts");
      const request = { wants: wants.map(({ id }) => id), haves, mayLack: () => true };
      await receivePack(repo, packFor(source, request), into);
    },
  };
}
