import type { Adapter, Item, Kept, ResponseUsage } from "../adapter.ts";
import {
  argumentsText,
  countOf,
  type Fields,
  fieldsOf,
  listOf,
  stringOf,
  textOf,
} from "../fields.ts";

const BOOKKEEPING = new Set<unknown>([
  "api-request",
  "api-request-blob",
  "api-request-route",
  "api-request-shape",
  "atis-latch",
  "attachment",
  "call-started",
  "cost-state",
  "file-history-snapshot",
  "last-prompt",
  "mode",
  "permission-mode",
  "progress",
  "queue-operation",
  "system",
  "tools-used",
]);

/** How `user` records start when no person typed them. */
const HARNESS_TEXT =
  /^(<(local-command-|task-notification>|command-(name|message)>)|\[Request interrupted)/;

/** Claude Code's transcripts: one record for each content block, each with a `uuid`. */
export const claude: Adapter = {
  recognises: (record) =>
    !("id" in record) &&
    ("uuid" in record
      ? "parentUuid" in record || "sessionId" in record
      : "sessionId" in record && BOOKKEEPING.has(record.type)),
  sessionOf: (record) => stringOf(record.sessionId),
  sieve: () => ({ take }),
  view,
  usageOf,
};

function take(record: Fields): Kept[] {
  const isBookkeeping = BOOKKEEPING.has(record.type) && queuedPrompt(record) === undefined;
  return isBookkeeping || record.isMeta === true ? [] : [{ id: stringOf(record.uuid), record }];
}

/** What a person types while the agent is working arrives as an attachment. */
function queuedPrompt(record: Fields): string | undefined {
  const attachment = fieldsOf(record.attachment);
  return attachment.type === "queued_command" ? textOf(attachment.prompt) : undefined;
}

function view(record: Fields): Item[] {
  const queued = queuedPrompt(record);
  if (queued !== undefined) return [said(record, queued)];
  if (record.type !== "user" && record.type !== "assistant") return [];
  const { content } = fieldsOf(record.message);
  if (typeof content === "string") return [said(record, content)];
  return listOf(content).flatMap((block) => viewBlock(record, block));
}

function said(record: Fields, text: string): Item {
  if (record.type === "assistant") return { kind: "reply", text };
  if (record.isCompactSummary === true) return { kind: "summary", text };
  return { kind: isHarnessText(text) ? "note" : "prompt", text };
}

/** Whether Claude Code wrote this in the person's place. */
export function isHarnessText(text: string): boolean {
  return HARNESS_TEXT.test(text);
}

function viewBlock(record: Fields, block: Fields): Item[] {
  switch (block.type) {
    case "text":
      return [said(record, textOf(block.text))];
    case "thinking":
      return [{ kind: "thinking", text: textOf(block.thinking) }];
    case "tool_use":
    case "server_tool_use":
      return [{
        kind: "call",
        call: textOf(block.id),
        tool: textOf(block.name),
        text: argumentsText(block.input),
      }];
    case "tool_result":
      return [{
        kind: "result",
        call: textOf(block.tool_use_id),
        failed: block.is_error === true,
        text: textOf(block.content),
      }];
    default:
      return [];
  }
}

function usageOf(record: Fields): ResponseUsage | undefined {
  // A fork copies its parent's responses, and says which session paid for them.
  const isCopied = (record.requestSessionId ?? record.sessionId) !== record.sessionId;
  if (record.type !== "assistant" || isCopied) return undefined;
  const message = fieldsOf(record.message);
  const response = stringOf(message.id);
  if (response === undefined || message.usage === undefined) return undefined;
  const usage = fieldsOf(message.usage);
  const cached = countOf(usage.cache_read_input_tokens);
  return {
    response,
    model: stringOf(message.model) ?? null,
    input: countOf(usage.input_tokens) + countOf(usage.cache_creation_input_tokens) + cached,
    cached,
    output: countOf(usage.output_tokens),
  };
}
