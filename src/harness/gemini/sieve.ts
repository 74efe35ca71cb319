import type { Kept, Sieve } from "../adapter.ts";
import { type Fields, fieldsOf, listOf, stringOf, textOf } from "../fields.ts";
import { digestOf } from "../ids.ts";

/** How many events back a message may be revised and still be known as the same. */
const REMEMBERED_EVENTS = 256;

const HARNESS_TEXT =
  /^\s*<session_context>[^]*<\/session_context>|<hook_context>[^<]*<\/hook_context>/g;

/** A prompt without the context that Gemini puts around it. */
export function withoutHarnessText(text: string): string {
  const typed = text.replace(HARNESS_TEXT, "");
  return typed === text ? text : typed.trim();
}

/**
 * Gemini writes a message again whenever it changes. So that a save in the middle of a turn gives
 * the same events as one after it, a message is kept as parts that each stay as they are: its
 * words, each tool call, and each result.
 */
export function sieve(memo: Fields): Sieve {
  const seen = new Map(Object.entries(fieldsOf(memo.seen)));
  // Compaction restates the session's id, adds a summary, then copies messages under new ids.
  let restated = memo.restated === true;
  let copying = memo.copying === true;
  let held: Fields | undefined;

  function unseen({ id, record }: Kept & { id: string }): Kept[] {
    const words = record.content === undefined ? "" : digestOf(textOf(record.content));
    const before = seen.get(id);
    if (before === words) return [];
    seen.set(id, words);
    if (seen.size > REMEMBERED_EVENTS) seen.delete(seen.keys().next().value!);
    return [{ id: before === undefined ? id : `${id}/${words}`, record }];
  }

  function flush(): Kept[] {
    const message = held;
    held = undefined;
    return message ? partsOf(message).flatMap(unseen) : [];
  }

  function takeMessage(message: Fields): Kept[] {
    if (restated && !copying && isCopiedReply(message)) {
      copying = true;
      held &&= { ...held, isSummary: true };
    }
    if (copying) return [];
    const earlier = held?.id === message.id ? [] : flush();
    held = message;
    return earlier;
  }

  function take(record: Fields): Kept[] {
    if (stringOf(record.id) !== undefined) return takeMessage(record);
    if ("$set" in record || "$patch" in record || "$rewindTo" in record) {
      restated = "sessionId" in fieldsOf(record.$set);
      copying = false;
      return restated ? flush() : [];
    }
    if ("sessionId" in record) return listOf(record.messages).flatMap(take);
    return [...flush(), { id: undefined, record }];
  }

  return { take, flush, memo: () => ({ seen: Object.fromEntries(seen), restated, copying }) };
}

function isCopiedReply(message: Fields): boolean {
  return message.type === "gemini" && Array.isArray(message.content) && !("model" in message);
}

function partsOf(message: Fields): (Kept & { id: string })[] {
  const id = textOf(message.id);
  if (message.type === "user") {
    const { displayContent: shown, ...rest } = message;
    const content = typedContent(message.content);
    const record = {
      ...rest,
      content,
      ...textOf(shown) !== textOf(content) && { displayContent: shown },
    };
    return content.length > 0 ? [{ id, record }] : [];
  }
  if (message.type === "info" && textOf(message.content) === "") return [];

  const { toolCalls, ...words } = message;
  const part = (suffix: string, call: Fields) => ({
    id: `${id}/${suffix}`,
    record: { id, timestamp: message.timestamp, type: message.type, toolCalls: [call] },
  });
  const calls = listOf(toolCalls).flatMap((
    { id: call, name, args, status, result, agentId },
    n,
  ) => [
    part(`call-${n}`, { id: call, name, args }),
    ...result ? [part(`result-${n}`, { id: call, name, status, result, agentId })] : [],
  ]);
  return [{ id, record: words }, ...calls];
}

/** Leaves out injected context, and tool results, which repeat those on the calling message. */
function typedContent(content: unknown): string | Fields[] {
  if (typeof content === "string") return withoutHarnessText(content);
  return listOf(content)
    .map((part) => "text" in part ? { ...part, text: withoutHarnessText(textOf(part.text)) } : part)
    .filter((part) => part.text !== "" && !("functionResponse" in part));
}
