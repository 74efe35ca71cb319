import { AGENTS, type Item } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { fieldsOf, isFields, stringOf } from "./fields.ts";
import { ownWords } from "./resumed.ts";

/** A stored event in the terms that every agent shares. */
export interface EventView {
  readonly id: string;
  /** As the agent wrote it: ISO 8601, in practice. */
  readonly time: string | null;
  /** Empty for a record of a type that Waymark keeps but does not know. */
  readonly items: readonly Item[];
}

/** What a parsed line of a Point's `session.jsonl` says. It accepts anything, and never throws. */
export function viewEvent(event: unknown): EventView {
  const fields = fieldsOf(event);
  const agent = AGENTS.find((name) => name === fields.agent);
  const [adapter, record] = agent && isFields(fields.record)
    ? [ADAPTERS[agent], fields.record]
    : [ADAPTERS.plain, fields];
  const items = adapter.view(record)
    .map((item) => item.kind === "prompt" ? { ...item, text: ownWords(item.text) } : item)
    .filter((item) => "call" in item || !("text" in item) || item.text.trim() !== "");
  const usage = adapter.usageOf(record);
  return {
    id: stringOf(fields.id) ?? "",
    time: stringOf(record.timestamp) ?? null,
    items: usage ? [...items, { kind: "usage", ...usage }] : items,
  };
}

/** The words of the event's prompt, if it is one. */
export function promptOf(event: unknown): string | undefined {
  for (const item of viewEvent(event).items) {
    if (item.kind === "prompt") return item.text;
  }
}
