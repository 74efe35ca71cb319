import type { Adapter, Item } from "./adapter.ts";
import { argumentsText, type Fields, fieldsOf, stringOf, textOf } from "./fields.ts";

const PROMPT = /^(user|human|prompt)([._-]?message)?$/;
const REPLY = /^(assistant|agent|model|ai|reply|response)([._-]?message)?$/;
const CALL = /^((tool|function)[._-]?)?(call|use)$/;
const RESULT = /^(tool|((tool|function)[._-]?)?(call[._-]?)?(result|output))$/;

/** JSON Lines of event objects, from any program. Each is kept as it is given. */
export const plain: Adapter = {
  recognises: () => false,
  sessionOf: () => undefined,
  sieve: () => ({
    take: (record) => isResumedLine(record) ? [] : [{ id: stringOf(record.id), record }],
  }),
  view,
  usageOf: () => undefined,
};

/** A line that `point resume --format jsonl` printed. */
function isResumedLine(record: Fields): boolean {
  return "event" in record && Object.keys(record).length === 2 &&
    /^[0-9a-f]{40,64}$/.test(stringOf(record.point) ?? "");
}

/** There is no schema to go by, so this reads the field names that chat logs commonly use. */
function view(record: Fields): Item[] {
  const message = fieldsOf(record.message);
  const labels = [record.type, record.kind, record.role, message.role]
    .flatMap((label) => stringOf(label)?.toLowerCase() ?? []);
  const is = (pattern: RegExp) => labels.some((label) => pattern.test(label));
  const text = [record.text, record.content, record.message, message.content, record.output]
    .map(textOf).find((words) => words !== "");
  const call = stringOf(record.call_id) ?? stringOf(record.tool_call_id) ?? "";

  if (is(CALL)) {
    const tool = stringOf(record.name) ?? stringOf(record.tool) ?? "tool";
    const input = record.input ?? record.arguments ?? record.args ?? text ?? record;
    return [{ kind: "call", call, tool, text: argumentsText(input) }];
  }
  const { id: _, ...rest } = record;
  const words = text ?? JSON.stringify(rest);
  if (is(RESULT)) return [{ kind: "result", call, failed: record.is_error === true, text: words }];
  return [{ kind: is(PROMPT) ? "prompt" : is(REPLY) ? "reply" : "note", text: words }];
}
