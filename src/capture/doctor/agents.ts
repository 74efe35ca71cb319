// Whether each agent has our hooks, and has been allowed to run them.
import { join } from "pathe";
import type { Agent } from "../../harness/adapter.ts";
import { type Fields, fieldsOf } from "../../harness/fields.ts";
import type { Capture } from "../conversation.ts";
import { settingsAt } from "../setup/agent_files.ts";
import { hasHooks } from "../setup/json_settings.ts";
import { hookCommand } from "../setup/launcher.ts";
import { WIRING } from "../wiring.ts";
import { APPROVALS } from "./approvals.ts";
import { ENABLE_AGAIN, fail, type Finding, ok, warn } from "./finding.ts";

export function checkAgent(capture: Capture, agent: Agent): Finding {
  const reaching = settingsFiles(capture, agent);
  // Those of another worktree do nothing here.
  const files = capture.config.files
    .filter((file) => file.agent === agent && file.holds === "hooks")
    .flatMap(({ scope, path }) => scope === "user" || reaching.includes(path) ? path : []);
  if (files.length === 0) return warn("it is installed, but has no hooks here", ENABLE_AGAIN);
  const working = files.filter((path) => hasHooks(settingsAt(path), agent));
  if (working.length === 0) {
    return fail(`the hooks are missing or out of date in ${files[0]}`, ENABLE_AGAIN);
  }
  const off = reaching.find((path) => turnsHooksOff(settingsAt(path), agent));
  if (off) return fail(`the hooks are turned off in ${off}`, "turn them on there");
  const waiting = APPROVALS[agent](capture, working);
  return waiting ? warn(waiting, WIRING[agent].approval) : ok(`hooks in ${working.join(" and ")}`);
}

/** The files whose settings reach the agent's hooks, whether or not they hold them. */
function settingsFiles({ repo, context }: Capture, agent: Agent): string[] {
  const { cloneHooks, sharedHooks, mcp, home, userSettings } = WIRING[agent];
  const inClone = [cloneHooks, sharedHooks, mcp].map((name) => join(repo.workTree!, name));
  return [...inClone, join(home(context.env), userSettings)];
}

function turnsHooksOff({ disableAllHooks, hooksConfig, features }: Fields, agent: Agent): boolean {
  const { enabled, disabled } = fieldsOf(hooksConfig);
  return disableAllHooks === true || fieldsOf(features).hooks === false || enabled === false ||
    (Array.isArray(disabled) && disabled.includes(hookCommand(agent)));
}
