import type { Agent } from "../../harness/adapter.ts";
import type { Fields } from "../../harness/fields.ts";
import { captures } from "../config.ts";
import { type Capture, type Conversation, isRepeat, noteConversation } from "../conversation.ts";
import { type Moment, WIRING } from "../wiring.ts";
import { brief } from "./brief.ts";
import { parsePayload, type Payload } from "./payload.ts";
import { prompted } from "./prompt.ts";
import { afterShell, beforeShell } from "./shell.ts";

/** What a hook prints for its agent, if anything. */
export type Answer = Fields | undefined;

type Handler = (capture: Capture, conversation: Conversation, payload: Payload) => Promise<Answer>;

/** The agent waits for all that a hook imports, so the code that stores a conversation loads late. */
const HANDLERS: Readonly<Record<Moment, Handler>> = {
  "start": brief,
  "prompt": prompted,
  "before-shell": beforeShell,
  "after-shell": afterShell,
  "stop": async (capture, conversation) =>
    (await import("./stop.ts")).stopped(capture, conversation),
  "end": async (capture, conversation) => (await import("./stop.ts")).ended(capture, conversation),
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
  const { moment } = events[event];
  // Codex runs a hook once for each file that has it. Claude Code does where their commands differ,
  // which matters only to a prompt that is to be signed.
  const mayRepeat = agent === "codex" ||
    (moment === "prompt" && payload.prompt_id && capture.config.key);
  if (mayRepeat && isRepeat(capture, { agent, session }, payload)) return undefined;

  const endedAt = moment === "end" ? capture.context.now().getTime() : null;
  const heard = {
    endedAt,
    ...endedAt && { briefed: false },
    ...path && { path },
    ...model && { model },
  };
  const conversation = noteConversation(capture, { agent, session }, heard);
  return await HANDLERS[moment](capture, conversation, payload);
}
