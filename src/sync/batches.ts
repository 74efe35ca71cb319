import { MAX_PAUSE_MS, MAX_REFS_PER_BATCH } from "./limits.ts";

/** The items in runs that one fetch or push can carry. */
export function* batches<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += MAX_REFS_PER_BATCH) {
    yield items.slice(start, start + MAX_REFS_PER_BATCH);
  }
}

/** Waits before another round, for a random time so that those who collided fall out of step. */
export function pauseBefore(round: number): Promise<void> {
  const ceiling = Math.min(MAX_PAUSE_MS, 5 * 2 ** round);
  return new Promise((resolve) => setTimeout(resolve, Math.random() * ceiling));
}
