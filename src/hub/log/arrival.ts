import { type Oid, short } from "../../git/hash.ts";
import { once } from "../../once.ts";
import { MAX_RECHECKS } from "../limits.ts";
import type { AnyEvent } from "./events.ts";
import { type FoldInput, foldLog, foldWithout } from "./fold.ts";
import { type History, historyOf, type HistoryRecord, tombstoneWitness } from "./history.ts";
import type { LogRecord } from "./judge.ts";
import type { Kind } from "./kind.ts";

/** What a change of a log's ref would add to it. */
export interface Added {
  /** The new value's commits, with the fold's verdict. It may leave out a past with no redaction. */
  readonly records: readonly LogRecord[];
  /** The commits that the ref does not reach yet, in fold order, as the door judges them. */
  readonly added: readonly LogRecord[];
  /** What is wrong with the log's shape, whoever carries it. */
  readonly flaws: readonly string[];
}

/** The records that `from` does not reach. */
export function addedTo<T extends { readonly commit: Oid }>(
  from: Oid | null,
  { ancestry }: History,
  records: readonly T[],
): T[] {
  return records.filter(({ commit }) => from === null || !ancestry.reaches(from, commit));
}

/**
 * The door's verdict on each record that is added to a session, task or pull request. One that was
 * sound when it was written is let in, even if what its writer could not know now voids it: a close
 * that another replica made too, or the redaction of the question that it answers. Otherwise its
 * replica could never push that log again.
 */
export function judgeAdded(
  kind: Kind<AnyEvent, unknown>,
  input: FoldInput<AnyEvent>,
): Omit<Added, "flaws"> {
  const { history, arrival } = input;
  const { reaches } = history.ancestry;
  const { records } = foldLog(kind, input);
  const redacted = records.filter(({ status }) => status === "redacted");
  const blobs = new Set(redacted.map(({ blob }) => blob));
  const hasSeenTombstone = once(() => tombstoneWitness(history));
  let rechecks = 0;

  const added = addedTo(arrival?.from ?? null, history, records).map((record) => {
    if (record.status !== "refused" || rechecks++ >= MAX_RECHECKS) return record;
    const known = historyOf(history.records.filter(({ commit }) => reaches(record.commit, commit)));
    // What it built on has gone since, so its signer's rights are all that can still be judged.
    const isOrphan = redacted.some(({ commit }) =>
      known.ancestry.has(commit) && !hasSeenTombstone()(record.commit, commit)
    );
    const rules = isOrphan ? { ...kind, reducer: () => ({ apply() {}, finish() {} }) } : kind;
    const own = foldWithout(blobs, rules, { ...input, history: known }).records.at(-1)!;
    return own.status === "accepted" && !isRepeat(own, records) ? own : record;
  });
  return { records, added };
}

function isRepeat({ blob, signer }: LogRecord, records: readonly LogRecord[]): boolean {
  return records.some((other) =>
    other.status === "accepted" && other.blob === blob && other.signer === signer
  );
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
  const added = addedTo(from, history, records);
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
