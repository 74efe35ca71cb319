import { readCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { isTombstone, type Log } from "./log/fold.ts";

/** A payload that a tombstone accounts for. Its commit and tree stay, so that hashes stand. */
export interface Redaction {
  readonly ref: string;
  readonly commit: Oid;
  readonly tree: Oid;
  readonly blob: Oid;
}

/** The payloads that a log's tombstones take out, or whose absence they explain. */
export function redactionsOf(objects: ObjectStore, { ref, records }: Log): Redaction[] {
  const named = new Set(
    records.flatMap(({ event }) => isTombstone(event) ? [event.targetCommit] : []),
  );
  return records.flatMap(({ commit, blob, status }) => {
    if (blob === null) return [];
    const isGone = status === "redacted" || (named.has(commit) && !objects.has(blob));
    return isGone ? [{ ref, commit, tree: readCommit(objects, commit).tree, blob }] : [];
  });
}
