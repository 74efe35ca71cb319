import { failure } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { MAX_LOG_BYTES, MAX_LOG_COMMITS, MAX_PARENTS, MAX_TRUST_COMMITS } from "../limits.ts";
import { TRUST_REF } from "../names.ts";
import { type AnyEvent, type Decoded, decodePayload, type EventTable } from "./events.ts";
import { type Ancestry, ancestryOf, causalOrder } from "./order.ts";
import { readRecord, type Stem, type StoredRecord } from "./stored.ts";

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

/** Walks a log from its tip. The walk stops at any commit of another kind, and at the limits. */
export async function readHistory(
  objects: ObjectStore,
  { ref, tip, events }: { readonly ref: string; readonly tip: Oid; readonly events: EventTable },
  known: Known = new Map(),
  recall?: Recall,
): Promise<History> {
  const stem = ref === TRUST_REF ? "entry" : "event";
  const ceiling = ref === TRUST_REF ? MAX_TRUST_COMMITS : MAX_LOG_COMMITS;
  const records: (HistoryRecord | Promise<HistoryRecord>)[] = [];
  const seen = new Set([tip]);
  let recalled: Known | undefined;
  let reads = 0;
  let bytes = 0;

  for (const commit of seen) {
    if (!known.has(commit) && reads++ === recall?.after) recalled = await recall.load();
    const record = known.get(commit) ?? recalled?.get(commit);
    const reading = record && !record.missing
      ? { parents: record.parents, size: record.size, record }
      : readDecoded(objects, commit, stem, events);
    if (reading === null) continue;

    records.push(reading.record);
    bytes += reading.size;
    if (records.length > ceiling) throw oversized(ref, `more than ${ceiling} commits`);
    if (bytes > MAX_LOG_BYTES) throw oversized(ref, `more than ${MAX_LOG_BYTES} bytes of payloads`);
    if (reading.parents.length > MAX_PARENTS) {
      throw oversized(ref, `a commit with more than ${MAX_PARENTS} parents`);
    }
    for (const parent of reading.parents) seen.add(parent);
  }
  if (records.length === 0) {
    throw failure(`${ref} points to ${short(tip)}, which is not a record of that log`);
  }
  return historyOf(await Promise.all(records));
}

function readDecoded(objects: ObjectStore, commit: Oid, stem: Stem, events: EventTable) {
  const reading = readRecord(objects, commit, stem);
  const decoded = ({ payload, ...stored }: StoredRecord): HistoryRecord => (
    { ...stored, content: payload === null ? null : decodePayload(events, payload) }
  );
  return reading && { ...reading, record: Promise.resolve(reading.record).then(decoded) };
}

function oversized(ref: string, what: string): Error {
  return failure(`${ref} has ${what}`, "go on in a new session, task or pull request");
}

/**
 * What is wrong with the shape of a log that is to replace `from`, whoever signed its records.
 * `base` is the one commit outside the log that may be a parent: the genesis, for the trust log.
 */
export function flawsOf(history: History, from: Oid | null, base: Oid | null): string[] {
  const { records, ancestry } = history;
  if (from !== null && from !== base && !ancestry.has(from)) {
    return [`it does not descend from ${short(from)}, and a log only grows`];
  }
  const flaws: string[] = [];
  const added = records.filter(({ commit }) => from === null || !ancestry.reaches(from, commit));
  const isRoot = ({ parents }: HistoryRecord): boolean => !parents.some(ancestry.has);
  // Every first entry of the trust log hangs from the genesis, which is that log's one root.
  if (base === null && added.some(isRoot) && records.filter(isRoot).length > 1) {
    flaws.push("it has more than one root");
  }
  for (const { commit, parents, blob, padded } of added) {
    const flaw = (what: string): number => flaws.push(`${short(commit)} ${what}`);
    if (parents.some((parent) => parent !== base && !ancestry.has(parent))) {
      flaw("has a parent that is not a record of this log");
    }
    if (base !== null && parents.length === 0) flaw("does not descend from the genesis");
    if (blob === null && new Set(parents).size < 2) flaw("is a join of fewer than two heads");
    if (padded) flaw("holds files besides its payload and signatures");
  }
  return flaws;
}
