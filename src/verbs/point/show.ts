import { misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { openCatalog } from "../../point/catalog.ts";
import { parseEvent, type PointEvent, readEventLines } from "../../point/events.ts";
import { readPoint } from "../../point/read.ts";
import { resolvePoint } from "../../point/resolve.ts";
import { branchesByTip, type LogEntry } from "./log.ts";
import type { Scope } from "./scope.ts";

/** A Point, with a page of its events. */
export interface ShownPoint extends LogEntry {
  readonly children: readonly Oid[];
  /** The signed session that the conversation belongs to. */
  readonly hubSession: string | null;
  /** The ids that it had before redactions. */
  readonly replaces: readonly Oid[];
  readonly eventCount: number;
  /** How many events come before this page. */
  readonly offset: number;
  readonly events: readonly PointEvent[];
  readonly nextCursor: string | null;
}

export interface ShowOptions {
  readonly cursor?: string;
  readonly limit?: number;
  /** Start at the page that holds the event with this id. */
  readonly event?: string;
}

/** Reads a Point from its objects, so that damage shows whatever the catalog remembers. */
export function showPoint({ repo }: Scope, name: string, options: ShowOptions = {}): ShownPoint {
  using catalog = openCatalog(repo);
  const point = readPoint(repo, resolvePoint(repo, catalog, name).id);
  const lines = readEventLines(repo, point);
  const offset = offsetOf(lines, options);
  const end = offset + (options.limit ?? lines.length);
  return {
    id: point.id,
    manifest: point.manifest,
    branches: branchesByTip(repo).get(point.id) ?? [],
    children: catalog.by("parent", point.id).map(({ id }) => id),
    hubSession: point.hubSession,
    replaces: point.replaces,
    eventCount: lines.length,
    offset,
    events: lines.slice(offset, end).map((line, index) => parseEvent(line, offset + index)),
    nextCursor: end < lines.length ? String(end) : null,
  };
}

function offsetOf(lines: readonly string[], { cursor = "0", limit, event }: ShowOptions): number {
  if (!/^\d{1,9}$/.test(cursor)) throw misuse("that is not a cursor", "start from the first page");
  if (event === undefined || !limit) return Number(cursor);
  const spelled = JSON.stringify(event);
  const index = lines.findIndex((line, n) =>
    line.includes(spelled) && parseEvent(line, n).id === event
  );
  return index < 0 ? 0 : index - index % limit;
}
