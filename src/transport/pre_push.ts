import { resolve } from "pathe";
import { refusal } from "../errors.ts";
import { isExecutable } from "../find_program.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { runGitAsync } from "../git/stock.ts";
import type { Remote } from "./remote.ts";

/** Lets a `pre-push` hook tell Waymark's pushes from a person's. */
export const OUR_PUSH = { WAYMARK_PUSH: "1" };

/** For a push that git does not make: runs the hook as `git push` would, through git's own shell. */
export async function askPrePushHook(
  repo: Repository,
  remote: Remote,
  updates: readonly RefUpdate[],
): Promise<void> {
  const folder = repo.config.path("core.hooksPath") ?? `${repo.commonDir}/hooks`;
  // An empty setting, as in Gemini's shell, turns hooks off. It does not mean the work tree.
  if (folder === "" || updates.length === 0) return;
  const hook = resolve(repo.workTree ?? repo.gitDir, folder, "pre-push");
  if (!isExecutable(hook)) return;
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
