import { normalize } from "pathe";
import type { Context } from "../context.ts";
import { type Agent, AGENTS, type Archive, type LiveTranscript } from "./adapter.ts";
import { claudeArchive } from "./claude/archive.ts";
import { codexArchive } from "./codex/archive.ts";
import { modifiedAt } from "./folders.ts";
import { geminiArchive } from "./gemini/archive.ts";

/** Where each agent keeps its transcripts. */
export const ARCHIVES: Readonly<Record<Agent, Archive>> = {
  claude: claudeArchive,
  codex: codexArchive,
  gemini: geminiArchive,
};

/** Narrows the search for a live transcript. */
export interface LiveOptions {
  readonly agent?: Agent;
  /** Conversations started here count too, as well as those started in the current folder. */
  readonly workTree?: string | null;
}

/** The transcript of the agent whose shell this is, else the newest one of this folder. */
export function findLiveTranscript(
  context: Pick<Context, "cwd" | "env">,
  { agent, workTree }: LiveOptions = {},
): LiveTranscript | undefined {
  const archives = (agent ? [agent] : AGENTS).map((name) => ARCHIVES[name]);
  const cwd = normalize(context.cwd);
  const folders = workTree && normalize(workTree) !== cwd ? [cwd, normalize(workTree)] : [cwd];
  return lastWritten(archives.map((archive) => archive.running(cwd, context.env))) ??
    lastWritten(archives.map((archive) => archive.newest(folders, context.env)));
}

/** The one written last. An agent that another started inherits its variables, but is busier. */
export function lastWritten(found: (LiveTranscript | undefined)[]): LiveTranscript | undefined {
  return found.filter((live) => live !== undefined)
    .sort((a, b) => modifiedAt(b.path) - modifiedAt(a.path))[0];
}
