import type { Database } from "../../cache/database.ts";

/** The tokens that one key reported on one day. */
export interface DailyUsage {
  /** In UTC, as `2027-01-02`. */
  readonly day: string;
  readonly signer: string;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export interface UsageFilter {
  /** Counts only events that their signers dated at or after this. */
  readonly since?: Date;
  readonly signer?: string;
}

const DAY_MS = 86_400_000;

/** Usage by day and key, oldest first. Whole days come from their running totals. */
export function usageByDay(index: Database, { since, signer }: UsageFilter): DailyUsage[] {
  const from = Math.max(since?.getTime() || 0, 0);
  const firstWholeDay = Math.ceil(from / DAY_MS);
  return index.all<Omit<DailyUsage, "day"> & { day: number }>(
    `SELECT day, signer, input AS inputTokens, output AS outputTokens FROM (
       SELECT at / ${DAY_MS} AS day, signer, sum(input) AS input, sum(output) AS output
       FROM hub_usage WHERE at >= ? AND at < ? GROUP BY signer
       UNION ALL SELECT * FROM hub_usage_days WHERE day >= ?
     ) WHERE input + output > 0 ORDER BY day, signer`,
    from,
    firstWholeDay * DAY_MS,
    firstWholeDay,
  )
    .filter((row) => signer === undefined || row.signer === signer)
    .map((row) => ({ ...row, day: new Date(row.day * DAY_MS).toISOString().split("T")[0] }));
}
