import type { Adapter, Item, ResponseUsage, Sieve } from "../adapter.ts";
import {
  argumentsText,
  countOf,
  type Fields,
  fieldsOf,
  stringOf,
  textOf,
  valueIn,
} from "../fields.ts";

const BOOKKEEPING = new Set<unknown>([
  "compacted",
  "inter_agent_communication_metadata",
  "session_meta",
  "token_usage_record",
  "turn_context",
  "world_state",
]);

/** Events that are bookkeeping, or that repeat a `response_item` for the screen. */
const SCREEN_EVENTS = new Set<unknown>([
  "agent_message",
  "agent_reasoning",
  "task_complete",
  "task_started",
  "thread_settings_applied",
  "token_count",
  "turn_aborted",
  "user_message",
]);
const SCREEN_ITEMS = new Set<unknown>([
  "AgentMessage",
  "CommandExecution",
  "ContextCompaction",
  "FileChange",
  "McpToolCall",
  "Reasoning",
  "SubAgentActivity",
  "UserMessage",
]);

/** How Codex's own `user` messages start, in rollouts too old to label them. */
const HARNESS_TEXT = /^(<(environment_context|user_instructions|turn_aborted)>|# AGENTS\.md )/;

/** A script that does nothing but run one shell command. */
const ONE_COMMAND = /^text\(\(await tools\.exec_command\((\{[^\n]*\})\)\)(?:\.output)?\);?\s*$/;

/**
 * Codex's rollouts. They hold the conversation twice; the `response_item` copy is the one kept, as
 * the other leaves out commands that the sandbox refused.
 */
export const codex: Adapter = {
  recognises: (record) =>
    "payload" in record && !("id" in record) &&
    (record.type === "session_meta" || record.type === "response_item"),
  sessionOf: (record) =>
    record.type === "session_meta" ? stringOf(fieldsOf(record.payload).id) : undefined,
  sieve,
  view,
  usageOf,
};

function sieve(memo: Fields): Sieve {
  // A sub-agent's rollout starts with a copy of its parent's.
  let firstOwn = countOf(memo.firstOwn);
  return {
    take(record) {
      const payload = fieldsOf(record.payload);
      if (record.type === "session_meta") {
        firstOwn ||= countOf(payload.subagent_history_start_ordinal);
      }
      if (countOf(record.ordinal) < firstOwn || !isConversation(record, payload)) return [];
      return [{ id: stringOf(payload.id), record }];
    },
    memo: () => ({ firstOwn }),
  };
}

function isConversation(record: Fields, payload: Fields): boolean {
  if (record.type === "event_msg") {
    return !SCREEN_EVENTS.has(payload.type) && !SCREEN_ITEMS.has(fieldsOf(payload.item).type);
  }
  if (record.type !== "response_item") return !BOOKKEEPING.has(record.type);
  if (payload.type !== "message") return payload.type !== "additional_tools";
  return payload.role === "assistant" || (payload.role === "user" && isTyped(payload));
}

function isTyped(message: Fields): boolean {
  const kinds = fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  return Array.isArray(kinds)
    ? kinds.some((kind) => /^(user\.|unknown$)/.test(textOf(kind)))
    : !HARNESS_TEXT.test(textOf(message.content));
}

function view(record: Fields): Item[] {
  if (record.type !== "response_item") return [];
  const payload = fieldsOf(record.payload);
  const call = textOf(payload.call_id);
  switch (payload.type) {
    case "message":
      return [{
        kind: payload.role === "user" ? "prompt" : "reply",
        text: textOf(payload.content),
      }];
    case "agent_message":
      return [{ kind: "note", text: textOf(payload.content) }];
    case "reasoning":
      return [{ kind: "thinking", text: textOf(payload.summary) }];
    case "function_call":
    case "custom_tool_call":
      return [{ kind: "call", call, tool: textOf(payload.name), text: callText(payload) }];
    case "function_call_output":
    case "custom_tool_call_output": {
      const text = textOf(payload.output);
      const failed = /^(Script failed|Process exited with code [1-9])/m.test(text.slice(0, 200));
      return [{ kind: "result", call, failed, text }];
    }
    default:
      return [];
  }
}

function callText(payload: Fields): string {
  const source = textOf(payload.arguments ?? payload.input);
  const input = valueIn(ONE_COMMAND.exec(source)?.[1] ?? source);
  return input === undefined ? source : argumentsText(input);
}

function usageOf(record: Fields): ResponseUsage | undefined {
  if (record.type !== "token_usage_record") return undefined;
  const payload = fieldsOf(record.payload);
  const usage = fieldsOf(payload.usage);
  return {
    response: textOf(payload.response_id),
    model: stringOf(payload.model) ?? null,
    input: countOf(usage.input_tokens),
    cached: countOf(usage.cached_input_tokens),
    output: countOf(usage.output_tokens),
  };
}
