import type { Log } from "./log/fold.ts";
import type { LogRecord, Status } from "./log/judge.ts";

/** One record of a log, as `show` gives it. Its id, which `redact` takes, is null once redacted. */
export interface TimelineEvent<Event = { readonly type: string }>
  extends Pick<LogRecord, "id" | "type" | "commit" | "signer" | "at" | "reason"> {
  readonly status: Exclude<Status, "join">;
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
