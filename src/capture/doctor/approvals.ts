// Where each agent records what its user has allowed.
import { dirname, join } from "pathe";
import type { Agent } from "../../harness/adapter.ts";
import { fieldsOf } from "../../harness/fields.ts";
import { codexHome, geminiHome, requireHome } from "../../harness/homes.ts";
import type { Capture } from "../conversation.ts";
import { settingsAt } from "../setup/agent_files.ts";
import { findHooks } from "../setup/json_settings.ts";

/** Says what the user has yet to approve, if anything. */
type Approval = (capture: Capture, hookFiles: readonly string[]) => string | undefined;

export const APPROVALS: Readonly<Record<Agent, Approval>> = {
  claude({ context: { env }, repo }) {
    const { projects } = settingsAt(
      join(env.CLAUDE_CONFIG_DIR || requireHome(env), ".claude.json"),
    );
    const isTrusted = upwards(repo.workTree!)
      .some((folder) => fieldsOf(fieldsOf(projects)[folder]).hasTrustDialogAccepted === true);
    return isTrusted ? undefined : "this folder is not trusted yet, so only `claude -p` runs hooks";
  },

  codex({ context: { env }, repo }, hookFiles) {
    const { projects, hooks } = settingsAt(join(codexHome(env), "config.toml"));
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
    const { security } = settingsAt(join(geminiHome(env), "settings.json"));
    const neverAsks = fieldsOf(fieldsOf(security).folderTrust).enabled === false;
    if (neverAsks || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
    const path = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ||
      join(geminiHome(env), "trustedFolders.json");
    const levels = new Map(
      Object.entries(settingsAt(path))
        .map(([folder, level]) => [level === "TRUST_PARENT" ? dirname(folder) : folder, level]),
    );
    const nearest = upwards(repo.workTree!).map((folder) => levels.get(folder)).find(Boolean);
    const isTrusted = nearest !== undefined && nearest !== "DO_NOT_TRUST";
    return isTrusted ? undefined : "this folder is not trusted yet, so its hooks are unapproved";
  },
};

function upwards(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwards(dirname(folder))];
}
