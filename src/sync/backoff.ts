import { sleep } from "../waiting.ts";
import { MAX_PAUSE_MS } from "./limits.ts";

/** Waits before another try, for a random time so that those who collided fall out of step. */
export function backOff(attempt: number, firstMs = 5, longestMs = MAX_PAUSE_MS): Promise<void> {
  const ceiling = Math.min(longestMs, firstMs * 2 ** attempt);
  return sleep(Math.random() * ceiling);
}
