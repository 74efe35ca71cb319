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
import { transcriptsOf } from "./transcripts.ts";

const POLL_MS = 5;

/** The call that is running is nearly always this close to the end of the transcript. */
const USUAL_CALL_BYTES = 8 * 1024;

/** An agent writes a little more to its transcript as it exits. */
const LAST_WRITES_MS = 5_000;

const SESSION_VARIABLES: readonly [Agent, string][] = [
  ["claude", "CLAUDE_CODE_SESSION_ID"],
  ["codex", "CODEX_SESSION_ID"],
];

/** The conversation whose shell ran git; `undefined` for a person. */
export function committer(capture: Capture): Conversation | undefined {
  const named = SESSION_VARIABLES.flatMap(([agent, variable]) => {
    const session = capture.context.env[variable];
    return session && captures(capture.config, agent) ? [{ agent, session }] : [];
  }).filter((name) => !isOver(readConversation(capture.repo, name)));
  if (named.length === 0) return undefined;
  // Where the agent's own hooks have not run, its transcript may be a moment from existing.
  const live = poll(() => lastWritten(named.map((name) => locate(capture, name))));
  return live && noteConversation(capture, live, { path: live.path });
}

/** An editor or terminal that an agent started keeps its variables after the agent has gone. */
function isOver(known: Conversation | undefined): boolean {
  return known?.endedAt ? modifiedAt(known.path) < known.endedAt + LAST_WRITES_MS : false;
}

function locate(
  { repo, context }: Capture,
  name: Pick<LiveTranscript, "agent" | "session">,
): LiveTranscript | undefined {
  const known = readConversation(repo, name);
  if (known && stat(known.path)) return { ...name, path: known.path };
  return ARCHIVES[name.agent].running(context.cwd, context.env) ??
    (known && { ...name, path: known.path });
}

/** Claude Code writes in batches, so the call that is making a commit may not be on disk yet. */
export function waitForCall({ context }: Capture, conversation: Conversation): void {
  if (conversation.agent !== "claude") return;
  poll(() =>
    transcriptsOf(conversation, context).paths.some((path) =>
      hasRunningCall(path, USUAL_CALL_BYTES) || hasRunningCall(path)
    )
  );
}

function poll<T>(look: () => T): T {
  const deadline = performance.now() + MAX_FLUSH_WAIT_MS;
  while (true) {
    const found = look();
    if (found || performance.now() > deadline) return found;
    pause(POLL_MS);
  }
}
