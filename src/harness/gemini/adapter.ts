import type { Adapter, Item, ResponseUsage } from "../adapter.ts";
import {
  argumentsText,
  countOf,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  stringOf,
  textOf,
} from "../fields.ts";
import { sieve, withoutHarnessText } from "./sieve.ts";

/** Gemini CLI's chats: a header, then messages and patches to them. */
export const gemini: Adapter = {
  recognises: (record) => "sessionId" in record && "projectHash" in record,
  sessionOf: (record) => stringOf(record.sessionId),
  sieve,
  view,
  usageOf,
};

function view(record: Fields): Item[] {
  const text = textOf(record.content);
  if (record.type === "user") return [{ kind: record.isSummary ? "summary" : "prompt", text }];
  if (record.type !== "gemini") return [{ kind: "note", text }];
  const thoughts = listOf(record.thoughts).map((thought) => textOf(thought.description));
  return [
    { kind: "thinking", text: thoughts.join("\n") },
    { kind: "reply", text },
    ...listOf(record.toolCalls).map(viewCall),
  ];
}

function viewCall({ id, name, args, status, result }: Fields): Item {
  const call = textOf(id);
  if (!result) return { kind: "call", call, tool: textOf(name), text: argumentsText(args) };
  const outputs = listOf(result).map((part) => {
    const { output, error } = fieldsOf(fieldsOf(part.functionResponse).response);
    return textOf(output ?? error ?? part.text);
  });
  const text = withoutHarnessText(stringOf(result) ?? outputs.join("\n"))
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  return { kind: "result", call, failed: status !== "success", text };
}

function usageOf({ id, model, tokens }: Fields): ResponseUsage | undefined {
  if (!isFields(tokens)) return undefined;
  return {
    response: textOf(id),
    model: stringOf(model) ?? null,
    input: countOf(tokens.input),
    cached: countOf(tokens.cached),
    output: countOf(tokens.output) + countOf(tokens.thoughts),
  };
}
