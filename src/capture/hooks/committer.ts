// Which conversation a git hook is running inside.
import { pause, stat } from "../../files.ts";
import type { Agent, LiveTranscript } from "../../harness/adapter.ts";
import { hasRunningCall } from "../../harness/claude/running.ts";
import { modifiedAt } from "../../harness/folders.ts";
import { ARCHIVES, lastWritten } from "../../harness/live.ts";
import { captures } from "../config.ts";
import {
  type Capture,
  type Conversation,
  noteConversation,
  readConversation,
} from "../conversation.ts";
import { MAX_FLUSH_WAIT_MS } from "../limits.ts";

const POLL_MS = 5;

/** An agent writes a little more to its transcript as it exits. */
const LAST_WRITES_MS = 5_000;

const SESSION_VARIABLES: readonly [Agent, string][] = [
  ["claude", "CLAUDE_CODE_SESSION_ID"],
  ["codex", "CODEX_SESSION_ID"],
];

/** A conversation that git's environment names, with what earlier hooks have noted of it. */
type Known = Pick<Conversation, "agent" | "session"> & Partial<Conversation>;

/** The conversation whose shell ran git; `undefined` for a person. */
export function committer(capture: Capture): Conversation | undefined {
  const known = SESSION_VARIABLES.flatMap(([agent, variable]) => {
    const session = capture.context.env[variable];
    if (!session || !captures(capture.config, agent)) return [];
    return [readConversation(capture.repo, { agent, session }) ?? { agent, session }];
  }).filter((conversation) => !isOver(conversation));
  if (known.length === 0) return undefined;
  // Where the agent's own hooks have not run, its transcript may be a moment from existing.
  const live = poll(() => lastWritten(known.map((conversation) => locate(capture, conversation))));
  return live && noteConversation(capture, live, { path: live.path });
}

/** An editor or terminal that an agent started keeps its variables after the agent has gone. */
function isOver({ path = "", endedAt }: Known): boolean {
  return endedAt ? modifiedAt(path) < endedAt + LAST_WRITES_MS : false;
}

function locate({ context }: Capture, { agent, session, path }: Known): LiveTranscript | undefined {
  const noted = path === undefined ? undefined : { agent, session, path };
  if (noted && stat(noted.path)) return noted;
  return ARCHIVES[agent].running(context.cwd, context.env) ?? noted;
}

/** Claude Code writes in batches, so the call that is making a commit may not be on disk yet. */
export function waitForCall({ context }: Capture, conversation: Conversation): void {
  if (conversation.agent !== "claude") return;
  const subagents = (): string[] => ARCHIVES.claude.children(conversation, context.env);
  poll(() => [conversation.path, ...subagents()].some(hasRunningCall));
}

function poll<T>(look: () => T): T {
  const deadline = performance.now() + MAX_FLUSH_WAIT_MS;
  while (true) {
    const found = look();
    if (found || performance.now() > deadline) return found;
    pause(POLL_MS);
  }
}
