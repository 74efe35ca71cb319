import type { Context } from "../context.ts";
import { remove } from "../files.ts";
import { removeLockModel } from "../git/lock.ts";
import type { Repository } from "../git/repository.ts";
import { editExcludes } from "../point/hooks/excludes.ts";
import { uninstallGitHook } from "../point/hooks/install.ts";
import { capturePath, readCaptureConfig, type WiredFile } from "./config.ts";
import { isCheckout, isPrivate, unwire } from "./setup/agent_files.ts";
import { forgetClone } from "./setup/clones.ts";
import { GIT_HOOK_NAMES, HOOK_OWNER } from "./setup/git_hooks.ts";
import { undoSettings } from "./setup/git_settings.ts";
import { leaveLefthook } from "./setup/lefthook.ts";

/** How lefthook and pre-commit rename a hook that they replace, to bring it back or to call it. */
const SET_ASIDE = [".old", ".legacy"];

/** What `disable` took out. */
export interface Disabled {
  readonly wasEnabled: boolean;
  readonly files: readonly string[];
  readonly gitHooks: readonly string[];
  readonly settings: readonly string[];
}

/** Undoes `enable`. Points, sessions and the conversation that waits for a Point all stay. */
export async function disable(repo: Repository, context: Context): Promise<Disabled> {
  const config = readCaptureConfig(repo);
  const files = (config?.files ?? []).filter((file) => isOursInClone(repo, file));
  files.forEach(unwire);
  if (isCheckout(repo)) leaveLefthook(repo);
  files.push(...forgetClone(repo, config?.files ?? []));
  editExcludes(repo, HOOK_OWNER, () => []);
  const gitHooks = GIT_HOOK_NAMES.flatMap((name) => [name, ...SET_ASIDE.map((end) => name + end)])
    .filter((name) => uninstallGitHook(repo, { name, owner: HOOK_OWNER }));
  undoSettings(repo, config?.git ?? {});
  if (config?.synced) {
    await (await import("./setup/signing.ts")).stopSync(repo, context, config.synced);
  }
  remove(capturePath(repo, ""));
  removeLockModel(repo.commonDir);
  return {
    wasEnabled: config !== undefined || gitHooks.length > 0,
    files: [...new Set(files.map(({ path }) => path))],
    gitHooks,
    settings: Object.keys(config?.git ?? {}),
  };
}

/** A file that was this clone's alone may since have come to be tracked. */
function isOursInClone(repo: Repository, { scope, path }: WiredFile): boolean {
  if (scope !== "clone") return scope === "shared";
  const here = isCheckout(repo) && path.startsWith(`${repo.workTree}/`);
  return !here || isPrivate(repo, path);
}
