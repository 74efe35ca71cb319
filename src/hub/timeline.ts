import type { Oid } from "../git/hash.ts";
import type { Log } from "./log/fold.ts";
import type { Status } from "./log/judge.ts";

/** One record of a log, as `show` gives it. */
export interface TimelineEvent<Event = { readonly type: string }> {
  /** What `redact` takes. Null, like the type and the date, once the record is redacted. */
  readonly id: string | null;
  readonly type: string | null;
  readonly commit: Oid;
  readonly signer: string | null;
  readonly at: string | null;
  readonly status: Exclude<Status, "join">;
  readonly reason: string | null;
  /** What it says. Null unless it was accepted: a record that counts for nothing stays unseen. */
  readonly event: Event | null;
}

/** Every record of a log but its joins, in fold order. */
export function timelineOf<L extends Log>(
  { records }: L,
): TimelineEvent<NonNullable<L["records"][number]["event"]>>[] {
  return records.flatMap(({ id, type, commit, signer, at, status, reason, event }) => {
    if (status === "join") return [];
    const said = status === "accepted" ? event : null;
    return [{ id, type, commit, signer, at, status, reason, event: said }];
  });
}
