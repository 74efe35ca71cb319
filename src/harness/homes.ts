// Where each agent keeps its settings and transcripts.
import { join } from "pathe";
import type { Env } from "../context.ts";
import { failure } from "../errors.ts";
import { homeOf } from "../home.ts";

/** The user's home folder, which must be known. */
export function requireHome(env: Env): string {
  const home = homeOf(env);
  if (!home) throw failure("the home folder is unknown", "set HOME");
  return home;
}

/** Claude Code's folder of settings and transcripts. */
export function claudeHome(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(requireHome(env), ".claude");
}

/** Codex's folder of settings and transcripts. */
export function codexHome(env: Env): string {
  return env.CODEX_HOME || join(requireHome(env), ".codex");
}

/** Gemini CLI's folder of settings and transcripts. */
export function geminiHome(env: Env): string {
  return join(env.GEMINI_CLI_HOME || requireHome(env), ".gemini");
}
