import { decode } from "../bytes.ts";
import { readCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { type AnyEvent, decodePayload, isTombstone } from "./log/events.ts";
import type { Log } from "./log/fold.ts";
import { LOG_KINDS, parseLogRef } from "./names.ts";

/** A payload that a tombstone accounts for. Its commit and tree stay, so that hashes stand. */
export interface Redaction {
  readonly ref: string;
  readonly commit: Oid;
  readonly tree: Oid;
  readonly blob: Oid;
}

/** The fields of a session's events that hold what somebody said. */
const PROSE = ["prompt", "plan", "note", "summary", "question"];

/** What an event says, which a conversation may hold too. */
export function proseOf(event: AnyEvent | null): string[] {
  return Object.entries(event ?? {}).flatMap(([field, value]) =>
    PROSE.includes(field) && typeof value === "string" && value.trim() ? [value.trim()] : []
  );
}

/** The payloads that a log's tombstones take out, or whose absence they explain. */
export function redactionsOf(objects: ObjectStore, { ref, records }: Log): Redaction[] {
  const named = new Set(
    records.flatMap(({ event }) => isTombstone(event) ? [event.targetCommit] : []),
  );
  return records.flatMap(({ commit, blob, status }) => {
    if (blob === null) return [];
    if (status !== "redacted" && !named.has(commit)) return [];
    const payload = objects.find(blob);
    const isGone = !payload || (status === "redacted" && isEventOf(ref, decode(payload.bytes)));
    return isGone ? [{ ref, commit, tree: readCommit(objects, commit).tree, blob }] : [];
  });
}

/**
 * Anyone can put another log's blob in a tree of their own, and a tombstone for that must not
 * delete a revocation or a signature.
 */
function isEventOf(ref: string, payload: string): boolean {
  const { kind, id } = parseLogRef(ref)!;
  const { envelope } = decodePayload({}, payload);
  if (envelope === null || envelope.type.startsWith("trust.")) return false;
  return LOG_KINDS.every((other) => envelope[other] === (other === kind ? id : undefined));
}
