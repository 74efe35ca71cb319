/**
 * Hooks that Waymark may not edit (tracked, shared between repositories, or not shell) are left as
 * they are. Git is pointed at a folder of small hooks instead, each of which calls the real one.
 */
import { resolve } from "pathe";
import { editConfig } from "../../git/config/edit.ts";
import { listFolder, readText, remove, stat, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { expandHome } from "../../home.ts";
import { shellQuote } from "../../program.ts";
import { SHEBANG } from "./block.ts";

/** These are always forwarded, so that a hook added later runs too. Any other, if it exists. */
const COMMON_HOOKS = [
  ...["applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit"],
  ...["prepare-commit-msg", "commit-msg", "post-commit", "pre-rebase", "post-checkout"],
  ...["post-merge", "pre-push", "pre-auto-gc", "post-rewrite", "sendemail-validate"],
];

const FORWARD = "# Waymark: the hook that git would have run follows.\n";

/** The folder of forwarding hooks. */
export function forwardingFolder(repo: Repository): string {
  return `${repo.commonDir}/waymark/hooks`;
}

/** Whether git runs the forwarding hooks. Read from disk, as this process may have set them up. */
export function isForwarding(repo: Repository): boolean {
  return stat(settingFile(repo)) !== undefined &&
    (readText(`${repo.commonDir}/config`) ?? "").includes(settingFile(repo));
}

/** The user's own `core.hooksPath`, as they wrote it. Gemini's shell blanks it, which is ignored. */
export function ownHooksPath(repo: Repository): string | undefined {
  const path = repo.config.all("core.hooksPath")
    .findLast((path) => path !== "" && path !== forwardingFolder(repo));
  return path && expandHome(path, repo.env);
}

/** The folder of the user's own hooks. */
export function ownHooksFolder(repo: Repository): string {
  return resolve(repo.workTree ?? repo.gitDir, ownHooksPath(repo) ?? `${repo.commonDir}/hooks`);
}

/** Writes the forwarding hooks, keeping any blocks in them, and points git at them. */
export function startForwarding(repo: Repository): void {
  const existing = listFolder(ownHooksFolder(repo)).map(({ name }) => name)
    .filter((name) => /^[a-z\d]+(-[a-z\d]+)+$|^update$/.test(name));
  for (const name of new Set([...COMMON_HOOKS, ...existing])) {
    const path = `${forwardingFolder(repo)}/${name}`;
    const blocks = readText(path)?.split(FORWARD)[0] ?? SHEBANG;
    writeAtomically(path, blocks + forwarder(repo, name), { mode: 0o777 });
  }
  // An included file outranks the setting that husky rewrites. And if the clone is moved, git
  // skips the include and runs the user's hooks, where a dead `core.hooksPath` would run none.
  const setting = `[core]\n\thooksPath = ${JSON.stringify(forwardingFolder(repo))}\n`;
  writeAtomically(settingFile(repo), setting);
  editConfig(repo, { "include.path": withoutSetting });
  editConfig(repo, { "include.path": (paths) => [...paths, settingFile(repo)] });
}

/** Gives git back the user's own hooks, once no forwarding hook holds a block. */
export function stopForwardingIfUnused(repo: Repository): void {
  const folder = forwardingFolder(repo);
  const isIdle = ({ name }: Deno.DirEntry): boolean | undefined =>
    readText(`${folder}/${name}`)?.startsWith(SHEBANG + FORWARD);
  if (!stat(folder) || !listFolder(folder).every(isIdle)) return;
  editConfig(repo, { "include.path": withoutSetting });
  remove(settingFile(repo));
  remove(folder);
}

function settingFile(repo: Repository): string {
  return `${repo.commonDir}/waymark/hooks.config`;
}

function withoutSetting(paths: readonly string[]): string[] {
  return paths.filter((path) => !path.endsWith("/waymark/hooks.config"));
}

/** Asking git costs a process, so it is asked only if the setting may have changed since. */
function forwarder(repo: Repository, name: string): string {
  const standard = shellQuote(`${repo.commonDir}/hooks`);
  return `${FORWARD}hooks=${shellQuote(ownHooksPath(repo) ?? "")}
if [ ${shellQuote(`${repo.commonDir}/config`)} -nt "$0" ]; then
  hooks=$(git config --type=path --get-all core.hooksPath | grep -v '/waymark/hooks$' | tail -n 1)
fi
[ -n "$hooks" ] || hooks=${standard}
[ ! -x "$hooks/${name}" ] || exec "$hooks/${name}" "$@"
`;
}
