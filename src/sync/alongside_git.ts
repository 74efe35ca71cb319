import { resolve } from "pathe";
import { refusal } from "../errors.ts";
import { stat } from "../files.ts";
import { readCommit } from "../git/commit.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { runGitAsync } from "../git/stock.ts";
import { entryAt } from "../git/tree.ts";
import { gitTransport, OUR_PUSH } from "../transport/git.ts";
import type { Remote } from "../transport/remote.ts";
import type { Transport } from "../transport/transport.ts";

/** The built-in client, for branches: it leaves to the user's git the two things that are git's. */
export function alongsideGit(repo: Repository, remote: Remote, http: Transport): Transport {
  return {
    name: http.name,
    listRefs: (prefixes) => http.listRefs(prefixes),
    survey: (prefixes) => http.survey(prefixes),
    fetch(wants, options) {
      const deepens = options?.complete && hasShallowPoints(repo);
      return (deepens ? gitTransport(repo, remote) : http).fetch(wants, options);
    },
    async push(updates, options) {
      if (updates.length > 0 && !options?.fromHook) await askPrePushHook(repo, remote, updates);
      return await http.push(updates, options);
    },
  };
}

function hasShallowPoints({ objects, shallow }: Repository): boolean {
  return shallow().values().some((id) =>
    entryAt(objects, readCommit(objects, id).tree, "manifest.json")
  );
}

/** Runs the hook as `git push` would, through git's own shell. */
async function askPrePushHook(
  repo: Repository,
  remote: Remote,
  updates: readonly RefUpdate[],
): Promise<void> {
  const folder = repo.config.path("core.hooksPath") ?? `${repo.commonDir}/hooks`;
  const hook = resolve(repo.workTree ?? repo.gitDir, folder, "pre-push");
  const found = stat(hook);
  if (!found || (Deno.build.os !== "windows" && !(found.mode! & 0o111))) return;
  const { zero } = repo.hash;
  const lines = updates.map(({ name, from, to }) =>
    `${to ? name : "(delete)"} ${to ?? zero} ${name} ${from ?? zero}\n`
  );
  const { code, text, stderr } = await runGitAsync(
    repo,
    ["-c", 'alias.pre-push=!"$WAYMARK_HOOK"', "pre-push", remote.name, remote.url],
    { input: lines.join(""), env: { ...OUR_PUSH, WAYMARK_HOOK: hook }, accept: "any" },
  );
  if (code !== 0) throw refusal(`the pre-push hook said no: ${`${text}\n${stderr}`.trim()}`);
}
