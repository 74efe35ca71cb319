// Whether each agent has our hooks, and has been allowed to run them.
import { dirname, join } from "pathe";
import { readText } from "../../files.ts";
import type { Agent } from "../../harness/adapter.ts";
import { type Fields, fieldsOf } from "../../harness/fields.ts";
import { homeOf } from "../../harness/homes.ts";
import type { Capture } from "../conversation.ts";
import { findHooks, hasHooks, parseSettings } from "../setup/json_settings.ts";
import { parseToml } from "../setup/toml_settings.ts";
import { WIRING } from "../wiring.ts";
import { ENABLE_AGAIN, fail, type Finding, ok, warn } from "./finding.ts";

/** Says what the user has yet to approve, if anything. */
type Approval = (capture: Capture, hookFiles: readonly string[]) => string | undefined;

const APPROVALS: Readonly<Record<Agent, Approval>> = {
  claude({ context: { env }, repo }) {
    const { projects } = settingsAt(join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json"));
    const isTrusted = upwards(repo.workTree!)
      .some((folder) => fieldsOf(fieldsOf(projects)[folder]).hasTrustDialogAccepted === true);
    return isTrusted ? undefined : "this folder is not trusted yet, so only `claude -p` runs hooks";
  },

  codex({ context: { env }, repo }, hookFiles) {
    const path = join(WIRING.codex.home(env), "config.toml");
    const { projects, hooks } = parseToml(readText(path) ?? "", path);
    const isTrusted = [repo.workTree!, dirname(repo.commonDir)]
      .some((folder) => fieldsOf(fieldsOf(projects)[folder]).trust_level === "trusted");
    if (!isTrusted) return "this project is not trusted yet, so its hooks are unapproved";
    const approved = fieldsOf(fieldsOf(hooks).state);
    const waiting = hookFiles.map((file) =>
      findHooks(settingsAt(file)).filter(({ event, group, handler }) => {
        const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
        const state = fieldsOf(approved[`${file}:${name}:${group}:${handler}`]);
        return !state.trusted_hash || state.enabled === false;
      })
    );
    if (waiting.some((events) => events.length === 0)) return undefined;
    return `unapproved hooks: ${waiting[0].map(({ event }) => event).join(", ")}`;
  },

  gemini({ context: { env }, repo }) {
    const folders = settingsAt(join(WIRING.gemini.home(env), "trustedFolders.json"));
    const trusted = Object.entries(folders).flatMap(([folder, level]) =>
      level === "TRUST_FOLDER" ? folder : level === "TRUST_PARENT" ? dirname(folder) : []
    );
    const isTrusted = env.GEMINI_CLI_TRUST_WORKSPACE === "true" ||
      upwards(repo.workTree!).some((folder) => trusted.includes(folder));
    return isTrusted ? undefined : "this folder is not trusted yet, so its hooks are unapproved";
  },
};

export function checkAgent(capture: Capture, agent: Agent): Finding {
  const { title, approval } = WIRING[agent];
  const files = capture.config.files
    .filter((file) => file.agent === agent && file.holds === "hooks")
    .map(({ path }) => path);
  if (files.length === 0) return warn(title, "it is installed, but has no hooks", ENABLE_AGAIN);
  const working = files.filter((path) => hasHooks(settingsAt(path), agent));
  if (working.length === 0) return fail(title, `the hooks are gone from ${files[0]}`, ENABLE_AGAIN);
  const off = files.find((path) => turnsHooksOff(settingsAt(path)));
  if (off) return fail(title, `all hooks are turned off in ${off}`, "turn them on there");
  const waiting = APPROVALS[agent](capture, working);
  return waiting ? warn(title, waiting, approval) : ok(title, `hooks in ${working.join(" and ")}`);
}

function turnsHooksOff({ disableAllHooks, hooksConfig }: Fields): boolean {
  return disableAllHooks === true || fieldsOf(hooksConfig).enabled === false;
}

function settingsAt(path: string): Fields {
  return parseSettings(readText(path) ?? "", path);
}

function upwards(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwards(dirname(folder))];
}
