import { gitHookStatus, installGitHook } from "../../point/hooks/install.ts";
import type { Capture } from "../conversation.ts";
import { gitHooks } from "./git_hooks.ts";

/** Puts back the git hooks that a hook manager has displaced. */
export function restoreGitHooks({ repo, config }: Capture): void {
  for (const hook of gitHooks(config.key !== null)) {
    if (gitHookStatus(repo, hook).state === "installed") continue;
    installGitHook(repo, hook, { compose: true });
  }
}
