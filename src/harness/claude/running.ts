import type { Fields } from "../fields.ts";
import { findInTail } from "../tail.ts";
import { claude } from "./adapter.ts";

/**
 * Whether the shell call that is running has reached the transcript. Claude Code writes in batches,
 * so the call before it may still look open; only its `call-started` record is written at once.
 */
export function hasRunningCall(path: string): boolean {
  return findInTail(path, showRunningCall) ?? false;
}

function showRunningCall(records: readonly Fields[]): boolean {
  const items = records.flatMap((record) => claude.view(record));
  const written = new Set(items.flatMap((item) => "call" in item ? item.call : []));
  const ended = new Set(items.flatMap((item) => item.kind === "result" ? item.call : []));
  const started = records.findLast(({ type, name }) => type === "call-started" && name === "Bash");
  if (started && !written.has(String(started.toolUseId))) return false;
  return items.some((item) =>
    item.kind === "call" && item.tool === "Bash" && !ended.has(item.call)
  );
}
