import { gitHookStatus, installGitHook } from "../../point/hooks/install.ts";
import type { Capture } from "../conversation.ts";
import { gitHooks } from "../setup/git_hooks.ts";

/** Husky and lefthook displace other hooks whenever they are installed, as on each `npm install`. */
export function restoreGitHooks({ repo, config }: Capture): void {
  for (const hook of gitHooks(config.key !== null)) {
    if (gitHookStatus(repo, hook).state === "installed") continue;
    installGitHook(repo, hook, { compose: true });
  }
}
