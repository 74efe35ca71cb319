// Every hook starts Waymark through one small script in the git directory. So the agents' settings
// name no path of this machine, stay approved when the program moves, and do nothing in other clones.
import type { Env } from "../../context.ts";
import { writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import type { Agent } from "../../harness/adapter.ts";
import { selfCommand, shellQuote } from "../../program.ts";
import { capturePath } from "../config.ts";

/** The launcher's path below the common git directory. */
export const LAUNCHER = "waymark/capture/run";

/** Shell that gives the common git directory. */
export const COMMON_DIR = "$(git rev-parse --git-common-dir)";

/** The shell word that starts the launcher, for what git runs. */
export const RUN_LAUNCHER = `"${COMMON_DIR}/${LAUNCHER}"`;

/**
 * The command in an agent's settings, which in the user's own runs in every folder. It takes a
 * launcher only from behind a `.git`, as git checks out no such name: left to search, git could
 * find a bare repository committed inside a project. Git judges a `.git` that is another user's.
 * Gemini CLI's names no variable, as it would fill it in from a project's `.env`.
 */
export function hookCommand(agent: Agent): string {
  const launcher = `"$*/${LAUNCHER}"`;
  const search = [
    "until [ -e .git ] || [ . -ef .. ] || ! cd -P ..; do :; done",
    "set -- .git",
    "[ ! -e .git ] || { [ -d .git ] && [ -O .git ]; } || " +
    'set -- "$(git rev-parse --git-common-dir 2>/dev/null || echo /dev/null)"',
    `[ -x ${launcher} ] && exec ${launcher} _hook ${agent}`,
  ].join("; ");
  // Claude Code's hooks follow its shell, which may have gone into a submodule.
  const searches = agent === "claude"
    ? `for start in . "$CLAUDE_PROJECT_DIR"; do [ -d "$start" ] && cd "$start" || break; ${search}; done`
    : search;
  // An agent may take unread input for a failure.
  return `sh -c ${shellQuote(`${searches}; exec cat >/dev/null`)}`;
}

/** The launcher for this very program. */
function launcherScript(env: Env): string {
  const words = selfCommand(env).map(shellQuote);
  return `#!/bin/sh
# Starts Waymark for a hook. It always succeeds, and leaves word for \`waymark doctor\` when it should not.
failed() {
  echo "waymark: $1" >&2
  mkdir -p "\${0%/*}/failures" && echo "$1" >"\${0%/*}/failures/launcher"
}
program=${words[0]}
if [ -x "$program" ]; then
  set -- ${['"$program"', ...words.slice(1)].join(" ")} "$@"
elif command -v waymark >/dev/null 2>&1; then
  set -- waymark "$@"
else
  failed "nothing was captured, as $program is gone; run waymark enable again"
  exit 0
fi
"$@" || failed "a hook ended with status $?"
exit 0
`;
}

export function writeLauncher(repo: Repository, env: Env): void {
  writeAtomically(capturePath(repo, "run"), launcherScript(env), { mode: 0o777 });
}
