import type { Cache } from "../../cache/cache.ts";
import { parseRow } from "../../cache/seal.ts";
import type { Repository } from "../../git/repository.ts";
import { isTombstone } from "../log/events.ts";
import type { History, HistoryRecord, Known } from "../log/history.ts";

/** The verified records that the index holds of one log. */
export function recallRecords(cache: Cache, ref: string): Promise<Known> {
  return cache.use((index) => {
    const rows = index.all<{ json: string }>("SELECT json FROM hub_records WHERE ref = ?", ref);
    const records = rows.map(({ json }) => parseRow<HistoryRecord>(json));
    return new Map(records.map((record) => [record.commit, record]));
  });
}

/**
 * Stores some records of a history, so that they need not be read and verified again. One that a
 * tombstone names is left out, whether or not that tombstone counts.
 */
export function rememberRecords(
  cache: Cache,
  { refs }: Repository,
  ref: string,
  history: History,
  records: readonly HistoryRecord[],
): Promise<void> {
  const named = new Set(
    history.records.map(({ content }) => content?.event).filter(isTombstone)
      .map(({ targetCommit }) => history.byCommit.get(targetCommit)?.blob),
  );
  const kept = records.filter(({ missing, blob }) => !missing && !(blob && named.has(blob)));
  return cache.use((index) =>
    index.transaction(() => {
      // If the log has moved on, a tombstone may have purged what was read a moment ago.
      if (refs.get(ref) !== history.records.at(-1)?.commit) return;
      for (const record of kept) {
        const insert = "INSERT OR IGNORE INTO hub_records VALUES (?, ?, ?)";
        index.run(insert, ref, record.commit, JSON.stringify(record));
      }
    })
  );
}
