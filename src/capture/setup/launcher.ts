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

/** The shell word that starts the launcher, for what git runs. */
export const RUN_LAUNCHER = `"$(git rev-parse --git-common-dir)/${LAUNCHER}"`;

/** The command in an agent's settings. It finds the clone from wherever the agent is. */
export function hookCommand(agent: Agent): string {
  // A bare repository can be committed inside a project, and must not supply the launcher.
  const find = "git -c safe.bareRepository=explicit rev-parse --git-common-dir 2>/dev/null";
  const launcher = `"$waymark_git/${LAUNCHER}"`;
  const script = `waymark_git=$(${find}) && [ -x ${launcher} ] && exec ${launcher} _hook ${agent}`;
  return `sh -c ${shellQuote(`${script}; exit 0`)}`;
}

/** The launcher for this very program. */
export function launcherScript(env: Env): string {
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
