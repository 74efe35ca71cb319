import type { Database } from "../../cache/database.ts";
import type { Oid } from "../../git/hash.ts";
import type { LogKind } from "../names.ts";
import { type Page, type PageRequest, summaryOf } from "./search.ts";

/** One accepted event of a session, task or pull request. */
export interface Activity {
  readonly kind: LogKind;
  /** The id of its log. */
  readonly id: string;
  /** The title of its log. */
  readonly title: string;
  readonly commit: Oid;
  readonly type: string;
  readonly signer: string;
  readonly at: string;
}

export interface ActivityRequest extends Pick<PageRequest, "cursor" | "limit"> {
  readonly kinds?: readonly LogKind[];
}

/** Events of these kinds, the newest by their signers' dates first. */
export function recentActivity(
  index: Database,
  kinds: readonly LogKind[],
  { cursor, limit = 50 }: ActivityRequest,
): Page<Activity> {
  const [before, oid = ""] = cursor ? cursor.split("_") : [`${Number.MAX_SAFE_INTEGER}`];
  const newestOf = (kind: LogKind) =>
    index.all<Omit<Activity, "at" | "title"> & { at: number }>(
      `SELECT kind, id, oid AS "commit", type, signer, at FROM hub_events
       WHERE kind = ? AND (at, oid) < (?, ?) ORDER BY at DESC, oid DESC LIMIT ?`,
      kind,
      Number(before) || 0,
      oid,
      limit + 1,
    );
  const rows = kinds.flatMap(newestOf).sort((a, b) =>
    b.at - a.at || (a.commit < b.commit ? 1 : -1)
  );
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map((row) => ({
      ...row,
      title: summaryOf(index, row.kind, row.id)?.title ?? "",
      at: new Date(row.at).toISOString(),
    })),
    nextCursor: last ? `${last.at}_${last.commit}` : null,
  };
}
