import type { Agent } from "../../harness/adapter.ts";
import type { Fields } from "../../harness/fields.ts";
import { captures } from "../config.ts";
import { type Capture, type Conversation, isRepeat, noteConversation } from "../conversation.ts";
import { type Moment, WIRING } from "../wiring.ts";
import { parsePayload, type Payload } from "./payload.ts";

/** What a hook prints for its agent, if anything. */
export type Answer = Fields | undefined;

type Handler = (capture: Capture, conversation: Conversation, payload: Payload) => Promise<Answer>;

/** Each is loaded only at its moment: the agent waits for all that a hook imports. */
const HANDLERS: Readonly<Record<Moment, () => Promise<Handler>>> = {
  "start": async () => (await import("./context.ts")).brief,
  "prompt": async () => (await import("./prompt.ts")).prompted,
  "before-shell": async () => (await import("./shell.ts")).beforeShell,
  "after-shell": async () => (await import("./shell.ts")).afterShell,
  "stop": async () => (await import("./stop.ts")).stopped,
  "end": async () => (await import("./stop.ts")).ended,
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
  const handler = await HANDLERS[events[event].moment]();
  return await handler(capture, conversation, payload);
}
