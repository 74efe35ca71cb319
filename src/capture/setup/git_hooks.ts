// Each script decides in the shell whether there is anything to do, so that a person's commit never
// waits for Waymark to start.
import type { GitHook } from "../../point/hooks/block.ts";
import { PENDING_TEST } from "../../point/hooks/post_commit.ts";
import { COMMON_DIR, LAUNCHER, RUN_LAUNCHER } from "./launcher.ts";

/** The git command that adds a trailer, whatever the user's `trailer.*` settings say. */
export const ADD_TRAILER: readonly string[] = [
  "interpret-trailers",
  "--in-place",
  "--no-divider",
  "--where=end",
  "--if-exists=add",
  "--if-missing=add",
];

const BY_AGENT = '[ -n "${CLAUDE_CODE_SESSION_ID-}${CODEX_SESSION_ID-}" ]';

/** In an ordinary clone this starts no process. */
const LOCATE = `git_dir=.git common_dir=.git
[ -d .git ] && [ -z "\${GIT_DIR-}" ] || git_dir=$(git rev-parse --git-dir) common_dir=`;

/** Starts the launcher, after `LOCATE`. */
const RUN = `"\${common_dir:-${COMMON_DIR}}/${LAUNCHER}"`;

/** The usual commit has an unpunched ticket, a message of its own and no trailer yet. */
const USUAL_TRAILER = `tickets=\${common_dir:=${COMMON_DIR}}/waymark/capture/tickets
ticket=$tickets/\${CLAUDE_CODE_SESSION_ID-}\${CODEX_SESSION_ID-}.txt
is_usual() {
  [ "\${2-}" = message ] && [ "\${GIT_EDITOR-}" = : ] && [ -f "$ticket" ] || return
  for state in rebase-merge rebase-apply CHERRY_PICK_HEAD reftable; do
    [ ! -e "$git_dir/$state" ] || return
  done
  { read -r session && ! read -r line; } <"$ticket" || return
  words=
  while read -r line; do
    case $line in Session:*) return 1 ;; *[![:space:]]*) words=1 ;; esac
  done <"$1"
  [ -n "$words" ] && [ -z "$line" ]
}
if is_usual "$@"; then
  { read -r line ref <"$git_dir/HEAD" && [ -f "$common_dir/$ref" ] && read -r head <"$common_dir/$ref"; } ||
    head=$(git rev-parse -q --verify HEAD || echo unborn)
  echo "$head" >>"$ticket"
  exec git ${ADD_TRAILER.join(" ")} --trailer="Session: $session" "$1"
fi`;

/** Gemini's commits are known by running no hooks, so any other is noted while it is watched. */
const NOTE_HOOKED = `${LOCATE}
for watch in "$git_dir"/waymark/watch/*; do
  [ ! -f "$watch" ] || git rev-parse HEAD >>"$watch"
done`;

/** A reftable holds that ref too, and only git can look there. */
const IS_PICKING = '[ -f "$git_dir/CHERRY_PICK_HEAD" ] || ' +
  '{ [ -d "$git_dir/reftable" ] && git rev-parse -q --verify CHERRY_PICK_HEAD >/dev/null; }';

/** A session may be pushed by name. Beside the refs that only `--mirror` sends, it is an accident. */
const GUARD = `pushed=$(cat)
if [ -z "\${WAYMARK_PUSH-}" ]; then
  case $pushed in
  *"/point-context/v1/"*) kind="publish or delete Points" ;;
  *" refs/hub/session/"*" refs/meta/trust/"* | *" refs/meta/trust/"*" refs/hub/session/"*) kind="publish sessions" ;;
  *) kind= ;;
  esac
  if [ -n "$kind" ]; then
    echo "error: this push would $kind, which hold your conversations with agents" >&2
    echo "hint: push code branches by name, and the rest with waymark point push or hub sync" >&2
    echo "hint: to push them all the same, set WAYMARK_PUSH=1" >&2
    exit 1
  fi
fi`;

const CARRY = `case $pushed in *" refs/heads/"*)
  printf '%s\\n' "$pushed" | ${RUN_LAUNCHER} _hook pre-push "$1"
esac
exit 0`;

/** The names of the git hooks that capture may use. */
export const GIT_HOOK_NAMES = [
  "prepare-commit-msg",
  "post-commit",
  "post-merge",
  "pre-push",
  "post-rewrite",
] as const;
export type GitHookName = typeof GIT_HOOK_NAMES[number];

/** Who owns capture's blocks in hook files. */
export const HOOK_OWNER = "capture";

/** The git hooks for a clone. Signing sessions takes more of them. */
export function gitHooks(signs: boolean): GitHook[] {
  const hook = (name: GitHookName, lines: string[], more: Partial<GitHook> = {}): GitHook => (
    { name, owner: HOOK_OWNER, script: lines.join("\n"), ...more }
  );
  const picked = signs ? ` || ${IS_PICKING}` : "";
  return [
    hook("prepare-commit-msg", [
      `${BY_AGENT} || exit 0`,
      LOCATE,
      USUAL_TRAILER,
      `${RUN} _hook prepare-commit-msg "$1"`,
    ]),
    hook("post-commit", [
      NOTE_HOOKED,
      `if ${PENDING_TEST}; then ${RUN} point _post-commit; fi`,
      `${BY_AGENT}${picked} || exit 0`,
      `${RUN} _hook post-commit`,
    ]),
    hook("post-merge", [NOTE_HOOKED, `${BY_AGENT} || exit 0`, `${RUN} _hook post-merge`]),
    hook("pre-push", signs ? [GUARD, CARRY] : [GUARD], { blocking: true, readsInput: true }),
    ...signs
      ? [hook("post-rewrite", [`${RUN_LAUNCHER} _hook post-rewrite`], { readsInput: true })]
      : [],
  ];
}
