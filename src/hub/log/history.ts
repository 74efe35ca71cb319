import { WaymarkError } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { MAX_LOG_BYTES, MAX_LOG_COMMITS, MAX_PARENTS, MAX_TRUST_COMMITS } from "../limits.ts";
import { TRUST_REF } from "../names.ts";
import {
  type AnyEvent,
  type Decoded,
  decodePayload,
  type EventTable,
  isTombstone,
} from "./events.ts";
import { type Ancestry, ancestryOf, causalOrder } from "./order.ts";
import { type Reading, readRecord, type Stem, type StoredRecord } from "./stored.ts";

/** A commit of a log, with its payload decoded. This is what the index keeps of a long log. */
export interface HistoryRecord<Event = AnyEvent> extends Omit<StoredRecord, "payload"> {
  /** Null for a join, and where `problem` says why there is nothing to read. */
  readonly content: Decoded<Event> | null;
}

/** A log's own commits, read and verified but not yet judged. */
export interface History<Event = AnyEvent> {
  /** In fold order, so the tip is last. */
  readonly records: readonly HistoryRecord<Event>[];
  readonly byCommit: ReadonlyMap<Oid, HistoryRecord<Event>>;
  readonly ancestry: Ancestry;
}

/** Records that need not be read again. */
export type Known = ReadonlyMap<Oid, HistoryRecord>;

/** Asked once a walk has read this many commits itself, for the records that the index holds. */
export interface Recall {
  readonly after: number;
  load(): Promise<Known>;
}

/** Records in any order, as a history. */
export function historyOf<Event>(records: Iterable<HistoryRecord<Event>>): History<Event> {
  const byCommit = new Map(Array.from(records, (record) => [record.commit, record]));
  const order = causalOrder(byCommit);
  return { records: order, byCommit, ancestry: ancestryOf(order) };
}

/** The log is over a limit, or is no log. Unlike a missing object, nothing mends that. */
export class UnsoundLog extends WaymarkError {
  constructor(message: string, hint?: string) {
    super("failed", message, hint);
  }
}

/** A full log must still take these, so they have as much room again to themselves. */
const REMOVALS = new Set<string | undefined>(["event.redacted", "trust.revoke"]);

/** Walks a log from its tip. The walk stops at any commit of another kind, and at the limits. */
export async function readHistory(
  objects: ObjectStore,
  { ref, tip, events }: { readonly ref: string; readonly tip: Oid; readonly events: EventTable },
  known: Known = new Map(),
  recall?: Recall,
): Promise<History> {
  const stem = ref === TRUST_REF ? "entry" : "event";
  const records: (HistoryRecord | Promise<HistoryRecord>)[] = [];
  const seen = new Set([tip]);
  let recalled: Known | undefined;
  let reads = 0;
  let bytes = 0;

  for (const commit of seen) {
    if (!known.has(commit) && reads++ === recall?.after) recalled = await recall.load();
    const record = known.get(commit) ?? recalled?.get(commit);
    const reading = record && !record.missing
      ? { parents: record.parents, weight: record.weight, record }
      : readDecoded(objects, commit, stem, events);
    if (reading === null) continue;

    records.push(reading.record);
    bytes += reading.weight;
    checkSize(ref, records.length / 2, bytes / 2);
    if (reading.parents.length > MAX_PARENTS) {
      throw new UnsoundLog(`${ref} has a commit with more than ${MAX_PARENTS} parents`);
    }
    for (const parent of reading.parents) seen.add(parent);
  }
  if (records.length === 0) {
    throw new UnsoundLog(`${ref} points to ${short(tip)}, which is not a record of that log`);
  }
  const all = await Promise.all(records);
  const counted = all.filter(({ content }) => !REMOVALS.has(content?.event?.type));
  checkSize(ref, counted.length, weightOf(counted));
  return historyOf(all);
}

/** Gives a function that tells whether the writer of `commit` had seen a tombstone for `target`. */
export function tombstoneWitness(
  { records, ancestry }: History,
): (commit: Oid, target: Oid) => boolean {
  const byTarget = Map.groupBy(
    records,
    ({ content }) => isTombstone(content?.event) && content.event.targetCommit,
  );
  return (commit, target) =>
    byTarget.get(target)?.some((tombstone) => ancestry.reaches(commit, tombstone.commit)) ?? false;
}

/** The bytes of these records, as the limit on a log counts them. */
export function weightOf(records: readonly HistoryRecord[]): number {
  return records.reduce((sum, { weight }) => sum + weight, 0);
}

/** As `readRecord`, with the payload decoded. */
export function readDecoded(
  objects: ObjectStore,
  commit: Oid,
  stem: Stem,
  events: EventTable,
): Reading<HistoryRecord> | null {
  const reading = readRecord(objects, commit, stem);
  const decoded = ({ payload, ...stored }: StoredRecord): HistoryRecord => (
    { ...stored, content: payload === null ? null : decodePayload(events, payload) }
  );
  return reading && { ...reading, record: reading.record.then(decoded) };
}

function checkSize(ref: string, commits: number, bytes: number): void {
  const ceiling = ref === TRUST_REF ? MAX_TRUST_COMMITS : MAX_LOG_COMMITS;
  if (commits <= ceiling && bytes <= MAX_LOG_BYTES) return;
  throw new UnsoundLog(
    `${ref} has more than ${commits > ceiling ? `${ceiling} commits` : `${MAX_LOG_BYTES} bytes`}`,
    ref === TRUST_REF
      ? "a full trust log takes only revocations"
      : "go on in a new session, task or pull request",
  );
}
