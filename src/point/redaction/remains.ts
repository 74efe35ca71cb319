/** Tells what a redaction could have left of something from what it could not: nothing may be new. */
import { type Fields, isFields } from "../../harness/fields.ts";
import { MASK } from "../../secrets/spans.ts";
import { eventOn } from "../events.ts";
import { tombstoneOf, withoutFlag } from "./edit.ts";

/** Whether `after` could be what is left of `before`. */
export type Remains = (after: string, before: string) => boolean;

/** The same text, but for stretches that gave way to the mask. */
export const textRemains: Remains = (after, before) => {
  if (after === before || after === MASK) return true;
  const [first, ...parts] = after.split(MASK);
  const last = parts.pop();
  if (last === undefined || !before.startsWith(first) || !before.endsWith(last)) return false;
  let position = first.length;
  for (const part of parts) {
    // Each mask stands for one character at least.
    const start = before.indexOf(part, position + 1);
    if (start < 0) return false;
    position = start + part.length;
  }
  return position < before.length - last.length;
};

/** The same line of a session, its tombstone, or the same event with less in its strings. */
export const lineRemains: Remains = (after, before) => {
  if (after === before || after === tombstoneOf(before)) return true;
  const [left, event] = [eventOn(after), eventOn(before)];
  if (!event) return textRemains(after, before);
  // Any other spelling could carry words that parsing drops, as under a key that is given twice.
  if (left?.redacted !== true || after !== JSON.stringify(left)) return false;
  return JSON.stringify(left.id) === JSON.stringify(event.id) &&
    [withoutFlag(event), event].some((fields) => fieldsRemain(withoutFlag(left), fields));
};

function valueRemains(after: unknown, before: unknown): boolean {
  if (typeof before === "string") return typeof after === "string" && textRemains(after, before);
  if (isFields(before)) return isFields(after) && fieldsRemain(after, before);
  if (Array.isArray(before)) {
    return Array.isArray(after) && after.length === before.length &&
      after.every((item, index) => valueRemains(item, before[index]));
  }
  if (typeof before === "number" && after === MASK) return true;
  return JSON.stringify(after) === JSON.stringify(before);
}

/** Keys that were removed have all become the mask, which holds the value of one of them. */
function fieldsRemain(after: Fields, before: Fields): boolean {
  const masked = Object.keys(before).filter((key) => key === MASK || !Object.hasOwn(after, key));
  if (masked.length > 0 && !Object.hasOwn(after, MASK)) return false;
  return Object.entries(after).every(([key, value]) =>
    key === MASK
      ? masked.some((old) => valueRemains(value, before[old]))
      : Object.hasOwn(before, key) && valueRemains(value, before[key])
  );
}
