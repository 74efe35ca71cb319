// Every `lefthook install`, and so every `npm install`, writes its hooks anew, wherever git looks
// for them. Each does first source an `rc` script, and ours puts Waymark's part back.
import { join } from "pathe";
import { readExactly } from "../../exact_text.ts";
import { readText, remove, stat, writeAtomically } from "../../files.ts";
import { withBlock, withoutBlock } from "../../point/hooks/marked.ts";
import { capturePath } from "../config.ts";
import { type Checkout, isPrivate, writeSettings } from "./agent_files.ts";
import { HOOK_OWNER } from "./git_hooks.ts";
import { COMMON_DIR, RUN_LAUNCHER } from "./launcher.ts";

/** Lefthook's settings for one clone. */
const LOCAL = "lefthook-local.yml";

const SCRIPT = "lefthook.sh";
const SOURCED = `"${COMMON_DIR}/waymark/capture/${SCRIPT}"`;

/** Settings that name a script, or may bring one in from elsewhere. Ours would take its place. */
const HAS_SCRIPT = /^[ \t"[]*(rc|extends|remotes)\b/m;

export function usesLefthook(repo: Checkout): boolean {
  return settingsNamed(repo, "lefthook").length > 0;
}

/** Has lefthook source our script, unless it has one already. Gives the file that this created. */
export function joinLefthook(repo: Checkout, hooks: readonly string[]): string[] {
  const [main, local] = ["lefthook", "lefthook-local"].map((name) => settingsNamed(repo, name));
  const path = join(repo.workTree, LOCAL);
  const theirs = withoutBlock(readExactly(path) ?? "");
  if ([...main.map(readText), theirs].some((text = "") => HAS_SCRIPT.test(text))) return [];
  if (local.some((file) => file !== path) || /^\{/m.test(theirs) || !isPrivate(repo, path)) {
    return [];
  }

  writeAtomically(capturePath(repo, SCRIPT), restoringScript(hooks));
  writeSettings(path, withBlock(theirs, `rc: '${SOURCED}'`));
  return theirs === "" ? [LOCAL] : [];
}

/** Whether a hook file will get Waymark's part back as it runs. */
export function restoresItself(hookPath: string): boolean {
  return readText(hookPath)?.includes(SOURCED) ?? false;
}

/** Takes out what `joinLefthook` added. */
export function leaveLefthook(repo: Checkout): void {
  const path = join(repo.workTree, LOCAL);
  const text = readExactly(path);
  if (!text) return;
  const theirs = withoutBlock(text);
  if (theirs === "") remove(path);
  else writeSettings(path, theirs);
}

function settingsNamed({ workTree }: Checkout, name: string): string[] {
  return ["", ".", ".config/"]
    .flatMap((prefix) =>
      ["yml", "yaml", "toml", "json", "jsonc"].map((kind) => `${workTree}/${prefix}${name}.${kind}`)
    )
    .filter((path) => stat(path)?.isFile);
}

function restoringScript(hooks: readonly string[]): string {
  const isWhole = `grep -q '^# >>> waymark ${HOOK_OWNER}$' "$0"`;
  return `case \${0##*/} in ${hooks.join(" | ")})
  if ! ${isWhole}; then
    ${RUN_LAUNCHER} _hook restore </dev/null
    ! ${isWhole} || exec "$0" "$@"
  fi
esac
`;
}
