import { stat } from "../../files.ts";
import type { Agent, Usage } from "../../harness/adapter.ts";
import type { Fields } from "../../harness/fields.ts";
import { markResumed } from "../../harness/resumed.ts";
import { lastReply } from "../../harness/tail.ts";
import { captures } from "../config.ts";
import {
  type Capture,
  type Conversation,
  isRepeat,
  noteConversation,
  transcriptsOf,
} from "../conversation.ts";
import { recordFailure } from "../failures.ts";
import { signed } from "../signed/load.ts";
import { typedWords } from "../typed.ts";
import { type Moment, WIRING } from "../wiring.ts";
import { finishInterrupted } from "./interrupted.ts";
import { parsePayload, type Payload } from "./payload.ts";

/** What a hook prints for its agent, if anything. */
export type Answer = Fields | undefined;

type Handler = (capture: Capture, conversation: Conversation, payload: Payload) => Promise<Answer>;

const HANDLERS: Readonly<Record<Moment, Handler>> = {
  "start": brief,
  "prompt": prompted,
  "before-shell": async (...call) => (await import("./shell.ts")).beforeShell(...call),
  "after-shell": async (...call) => (await import("./shell.ts")).afterShell(...call),
  "stop": async (capture, conversation) => void await hold(capture, conversation),
  "end": ended,
};

/** Acts on one of an agent's hook events. */
export async function onAgentEvent(
  capture: Capture,
  agent: Agent,
  input: Uint8Array,
): Promise<Answer> {
  const payload = parsePayload(input);
  const { events } = WIRING[agent];
  const { hook_event_name: event, session_id: session, transcript_path: path, model } = payload;
  if (!Object.hasOwn(events, event) || !captures(capture.config, agent)) return undefined;
  // A sub-agent's events give its parent's id with its own transcript.
  if (payload.agent_id) return undefined;
  if (agent === "codex" && isRepeat(capture, { agent, session }, payload)) return undefined;
  const heard = { endedAt: null, ...path && { path }, ...model && { model } };
  const conversation = noteConversation(capture, { agent, session }, heard);
  return await HANDLERS[events[event].moment](capture, conversation, payload);
}

async function brief(
  capture: Capture,
  conversation: Conversation,
  payload: Payload,
): Promise<Answer> {
  const { startContext, trailerRequest } = await import("./context.ts");
  const { agent } = conversation;
  const parts = WIRING[agent].runsGitHooks ? [] : [trailerRequest(capture, conversation)];
  if (WIRING[agent].briefAt === "start" || !conversation.briefed) {
    const isNew = payload.source
      ? ["startup", "clear"].includes(payload.source)
      : lastReply(conversation) === undefined;
    parts.push(...await startContext(capture, isNew));
    noteConversation(capture, conversation, { briefed: true });
  }
  if (parts.length === 0) return undefined;
  const additionalContext = markResumed(parts.join("\n\n"));
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext } };
}

async function prompted(
  capture: Capture,
  conversation: Conversation,
  payload: Payload,
): Promise<Answer> {
  (await import("./restore.ts")).restoreGitHooks(capture);
  const briefs = WIRING[conversation.agent].briefAt === "prompt";
  const answer = briefs ? await brief(capture, conversation, payload) : undefined;
  const prompt = typedWords(payload.prompt ?? "");
  if (prompt === "") return answer;
  try {
    await (await signed(capture))?.prompted(capture, conversation, prompt);
    return answer;
  } catch (error) {
    // A key that may not write is when the agent most needs its context.
    return { ...answer, systemMessage: recordFailure(capture.repo, conversation.agent, error) };
  }
}

/** Keeps what was said since the last commit. Claude Code's last reply may wait for the next hook. */
async function hold(capture: Capture, conversation: Conversation): Promise<Usage | undefined> {
  const { repo, context } = capture;
  if (!WIRING[conversation.agent].runsGitHooks) {
    (await import("./shell.ts")).stopWatching(capture, conversation);
  }
  await finishInterrupted(capture, conversation);
  if (!stat(conversation.path)) return undefined;
  const { holdConversation } = await import("../../point/waiting.ts");
  return holdConversation(repo, context, transcriptsOf(conversation, context)).usage;
}

async function ended(capture: Capture, conversation: Conversation): Promise<Answer> {
  noteConversation(capture, conversation, {
    briefed: false,
    endedAt: capture.context.now().getTime(),
  });
  const usage = await hold(capture, conversation);
  await (await signed(capture))?.close(capture, conversation, usage);
  return undefined;
}
