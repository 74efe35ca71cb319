import type * as z from "zod/mini";
import { decode } from "./bytes.ts";
import { failure, messageOf } from "./errors.ts";
import { readBytes } from "./files.ts";

/** Deeper JSON is refused: it parses, but overflows the stack of whatever walks it next. */
export const MAX_JSON_DEPTH = 256;
const ITEMS_A_PIECE = 64;

/**
 * Parses outside JSON into the shape of `schema`. An error names `what` was read and the place of
 * the mistake, and never quotes the content, which may be a secret.
 */
export function parseJson<T>(
  schema: z.ZodMiniType<T>,
  source: Uint8Array | string,
  what: string,
  hint?: string,
): T {
  const text = typeof source === "string" ? source.replace(/^\uFEFF/, "") : decode(source);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (text.slice(0, 8).includes("\0")) {
      throw failure(`${what} is not valid JSON: it is UTF-16, or not text`, hint);
    }
    throw failure(`${what} is not valid JSON: ${describeSyntaxError(messageOf(error))}`, hint);
  }
  if (nestsTooDeep(value)) {
    throw failure(`${what} nests deeper than ${MAX_JSON_DEPTH} levels`, hint);
  }
  return parseValue(schema, value, what, hint);
}

/** The value in a file that `overwrite` wrote; `undefined` if it is absent, or a crash damaged it. */
export function readIfWhole<T>(schema: z.ZodMiniType<T>, path: string): T | undefined {
  const bytes = readBytes(path);
  try {
    return bytes && parseJson(schema, bytes, path);
  } catch {
    return undefined;
  }
}

/** As `parseJson`, for a value that is already decoded. */
export function parseValue<T>(
  schema: z.ZodMiniType<T>,
  value: unknown,
  what: string,
  hint?: string,
): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw failure(`${what}: ${result.error.issues.slice(0, 3).map(describeIssue).join("; ")}`, hint);
}

/** JSON as Waymark stores and prints it: indented by two spaces, with a final newline. */
export function formatJson(value: unknown): string {
  return JSON.stringify(value, null, 2) + "\n";
}

/** A list that is formatted as its items come. */
export interface JsonList {
  add(items: readonly unknown[]): void;
  end(): void;
}

/** `formatJson` of a list, in pieces. A long one is quicker so: each reuses the memory of the last. */
export function jsonList(write: (piece: string) => void): JsonList {
  let before = "[";
  return {
    add(items) {
      for (let at = 0; at < items.length; at += ITEMS_A_PIECE, before = ",") {
        write(before + JSON.stringify(items.slice(at, at + ITEMS_A_PIECE), null, 2).slice(1, -2));
      }
    },
    end: () => write(before === "[" ? "[]\n" : "\n]\n"),
  };
}

/** Whether arrays and objects nest more than `room` levels. */
export function nestsTooDeep(value: unknown, room: number = MAX_JSON_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((item) => nestsTooDeep(item, room - 1));
}

function describeSyntaxError(message: string): string {
  return message.replace(/, (\.\.\.)?".*$/s, "").replace(/ in JSON at position \d+/, "");
}

/** One schema mistake in words. `zod/mini` has no messages of its own, to stay small. */
function describeIssue(issue: z.core.$ZodIssue): string {
  const place = placeOf(issue.path);
  const problem = issue.message === "Invalid input" ? expectation(issue) : issue.message;
  return place ? `${place}: ${problem}` : problem;
}

/** A place in a JSON value, as `rules[0].run`. */
export function placeOf(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`);
  return steps.join("").replace(/^\./, "");
}

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return `expected ${issue.expected}`;
    case "invalid_value":
      return `expected ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
    case "invalid_format":
      return `expected the format ${issue.pattern ?? issue.format}`;
    case "too_small":
      return `${issue.origin} is below the minimum of ${issue.minimum}`;
    case "too_big":
      return `${issue.origin} is above the maximum of ${issue.maximum}`;
    case "unrecognized_keys":
      return `unknown field ${issue.keys.map((key) => JSON.stringify(key)).join(", ")}`;
    default:
      return "not one of the accepted forms";
  }
}
