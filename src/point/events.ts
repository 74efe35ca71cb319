import { decode } from "../bytes.ts";
import { readTyped } from "../git/objects/store.ts";
import type { Repository } from "../git/repository.ts";
import { type Fields, isFields, valueIn } from "../harness/fields.ts";
import type { PointSummary } from "./read.ts";

/** One line of a Point's conversation. `viewEvent` tells what it says. */
export type PointEvent = Fields;

/** The id and type of the one event that a version 1 Point's `session.md` is read as. */
export const LEGACY_EVENT = { id: "legacy-session", type: "legacy_session" } as const;

/** A Point's events as JSON text, one each, so that a caller may parse only those it needs. */
export function readEventLines(repo: Pick<Repository, "objects">, point: PointSummary): string[] {
  return eventLinesIn(readTyped(repo.objects, point.session, "blob"), point);
}

/** As `readEventLines`, from the bytes of the Point's session. */
export function eventLinesIn(session: Uint8Array, { manifest }: PointSummary): string[] {
  const text = decode(session);
  if (manifest.version === 1) return [JSON.stringify({ ...LEGACY_EVENT, text })];
  return text.split("\n").filter((line) => line.trim() !== "");
}

/** A Point's events, in order. */
export function readEvents(repo: Pick<Repository, "objects">, point: PointSummary): PointEvent[] {
  return readEventLines(repo, point).map(parseEvent);
}

/** The event on a line. Another program may have written anything, and that is kept as text. */
export function parseEvent(line: string, index: number): PointEvent {
  return eventOn(line) ?? { id: `line-${index + 1}`, type: "unparsed", text: line };
}

/** The event on a line, if the line is a JSON object. */
export function eventOn(line: string): PointEvent | undefined {
  const value = valueIn(line);
  return isFields(value) ? value : undefined;
}
