// The agents' formats are internal and change often, so a field of the wrong shape reads as absent
// rather than fail its record, as a schema would.
import { nestsTooDeep } from "../json.ts";

/** A JSON object of unknown shape. */
export type Fields = Readonly<Record<string, unknown>>;

/** The value that some text spells; `undefined` if it is not JSON, or nests deeper than allowed. */
export function valueIn(text: string, depth?: number): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return nestsTooDeep(value, depth) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Whether the value is a JSON object. */
export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object, or an empty one. */
export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** The objects in a list. */
export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** The string, unless it is empty. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The count, or zero. */
export function countOf(value: unknown): number {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** The words of a message's content, which every format gives as a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return listOf(content).flatMap((part) => stringOf(part.text) ?? []).join("\n");
}

/** A tool call's arguments for a reader: a shell call's command, else all of them. */
export function argumentsText(input: unknown): string {
  if (typeof input === "string") return input;
  const { command, cmd } = fieldsOf(input);
  return stringOf(command) ?? stringOf(cmd) ?? JSON.stringify(input ?? {});
}
