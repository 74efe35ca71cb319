import { relative } from "pathe";
import { encodeExactly, readExactly } from "../../exact_text.ts";
import { ifPresent, readText, remove, writeAtomically } from "../../files.ts";
import { isExecutable } from "../../find_program.ts";
import type { Repository } from "../../git/repository.ts";
import { blockOf, type GitHook, isOnlyBlocks, isShellScript, SHEBANG, withHook } from "./block.ts";
import { editExcludes } from "./excludes.ts";
import {
  forwardingFolder,
  isForwarding,
  ownHooksFolder,
  ownHooksPath,
  startForwarding,
  stopForwardingIfUnused,
} from "./forwarding.ts";
import { blockIn, withoutBlock } from "./marked.ts";

/** What git will run for a hook. */
export interface GitHookStatus {
  /**
   * `outdated`: the block is there, but differs, as when Waymark has moved, or cannot be run.
   * `foreign`: another program's hook is there, without the block.
   */
  readonly state: "installed" | "outdated" | "foreign" | "absent";
  readonly path: string;
}

export function gitHookStatus(repo: Repository, hook: GitHook): GitHookStatus {
  const path = hookPath(repo, hook);
  const text = readText(path);
  const block = text && blockIn(text, hook.owner);
  if (!block) {
    const isForeign = text !== undefined && !isOnlyBlocks(text) && !isForwarding(repo);
    return { state: isForeign ? "foreign" : "absent", path };
  }
  return { state: block === blockOf(hook) && isExecutable(path) ? "installed" : "outdated", path };
}

/**
 * Makes git run the hook's script, beside any other hook. A second run brings it up to date. With
 * `compose`, it writes nothing under `core.hooksPath`, which may be tracked or shared.
 */
export function installGitHook(
  repo: Repository,
  hook: GitHook,
  { compose = false } = {},
): GitHookStatus {
  const before = gitHookStatus(repo, hook);
  const isCareful = compose || before.state === "foreign";
  if (isForwarding(repo) || (isCareful && !mayEdit(repo, before.path))) startForwarding(repo);

  const path = hookPath(repo, hook);
  const text = readExactly(path);
  if (text === undefined) setIgnored(repo, path, hook.owner, true);
  writeAtomically(path, encodeExactly(withHook(text ?? SHEBANG, hook)), { mode: 0o777 });
  return gitHookStatus(repo, hook);
}

/** Takes the hook's block out, and the file too if nothing else is in it. False if none was there. */
export function uninstallGitHook(repo: Repository, hook: Pick<GitHook, "name" | "owner">): boolean {
  let found = false;
  for (const folder of [forwardingFolder(repo), ownHooksFolder(repo)]) {
    const path = `${folder}/${hook.name}`;
    const text = readExactly(path);
    if (text === undefined || !blockIn(text, hook.owner)) continue;
    const rest = withoutBlock(text, hook.owner);
    if (rest === SHEBANG) remove(path);
    else writeAtomically(path, encodeExactly(rest), { mode: 0o777 });
    setIgnored(repo, path, hook.owner, false);
    found = true;
  }
  stopForwardingIfUnused(repo);
  return found;
}

/** A block that went into the user's folder before forwarding began stays there, and runs once. */
function hookPath(repo: Repository, { name, owner }: GitHook): string {
  const own = `${ownHooksFolder(repo)}/${name}`;
  const forwards = isForwarding(repo) && !blockIn(readText(own) ?? "", owner);
  return forwards ? `${forwardingFolder(repo)}/${name}` : own;
}

/** Only this clone's own shell hooks are edited. A link may lead to a tracked file. */
function mayEdit(repo: Repository, path: string): boolean {
  const isLink = (path: string) => ifPresent(() => Deno.lstatSync(path))?.isSymlink;
  if (ownHooksPath(repo) || isLink(ownHooksFolder(repo)) || isLink(path)) return false;
  const text = readText(path);
  return text === undefined || (isShellScript(text) && isExecutable(path));
}

/** A hook names this machine's Waymark, so one inside the work tree is not for sharing. */
function setIgnored(repo: Repository, path: string, owner: string, isIgnored: boolean): void {
  if (!repo.workTree || !path.startsWith(`${repo.workTree}/`)) return;
  if (path.startsWith(`${repo.commonDir}/`)) return;
  const name = relative(repo.workTree, path).replace(/[*?[\\]/g, "\\$&");
  editExcludes(
    repo,
    owner,
    (names) => isIgnored ? [...names, name] : names.filter((other) => other !== name),
  );
}
