import { MAX_REFS_PER_BATCH } from "./limits.ts";

/** The items in runs that one fetch or push can carry. */
export function* batches<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += MAX_REFS_PER_BATCH) {
    yield items.slice(start, start + MAX_REFS_PER_BATCH);
  }
}
