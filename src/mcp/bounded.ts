import { MAX_RESULT_LENGTH } from "./limits.ts";

/**
 * A value as valid JSON that fits in a result. It halves the room for each text and each list until
 * the whole fits. A page's `items` are never dropped, or its cursor would skip them.
 */
export function boundedJson(value: unknown): string {
  for (let textRoom = 8192, listRoom = 512;; textRoom /= 2, listRoom = Math.max(1, listRoom / 2)) {
    const json = JSON.stringify(value, (key, item: unknown) => {
      if (typeof item === "string") return cutText(item, textRoom);
      return Array.isArray(item) && key !== "items" ? cutList(item, listRoom) : item;
    });
    // Ids are the longest texts that must stay whole.
    if (json.length <= MAX_RESULT_LENGTH || textRoom === 64) return json;
  }
}

function cutText(text: string, room: number): string {
  if (text.length <= room) return text;
  return `${text.slice(0, room).toWellFormed()}… [${text.length - room} more characters]`;
}

/** A log's lists grow at the end, and the end is what is current. */
function cutList(list: readonly unknown[], room: number): readonly unknown[] {
  if (list.length <= room) return list;
  return [`[${list.length - room} earlier items left out]`, ...list.slice(-room)];
}
