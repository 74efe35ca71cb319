import { formatDuration } from "../duration.ts";
import { MAX_CLOCK_SKEW_MS } from "../hub/limits.ts";
import type { Trust } from "../hub/trust/trust.ts";
import type { Rules } from "./document.ts";

/** How recently the trust log was attested, against what the rules allow. */
export interface Freshness {
  readonly maxTrustAgeSeconds: number;
  readonly fresh: boolean;
  readonly reason: string | null;
  /** Of the newest credible checkpoint. */
  readonly ageSeconds: number | null;
}

/** `null` where the rules set no limit. A checkpoint dated well ahead of the clock is passed over. */
export function freshnessOf(trust: Trust, rules: Rules, now: Date): Freshness | null {
  const { maxTrustAgeSeconds } = rules;
  if (maxTrustAgeSeconds === 0) return null;
  const age = trust.checkpoints
    .map(({ at }) => now.getTime() - Date.parse(at))
    .filter((age) => age >= -MAX_CLOCK_SKEW_MS)
    .reduce((least, age) => Math.min(least, Math.max(0, age / 1000)), Infinity);

  if (age === Infinity) {
    const reason = "the rules require a recent checkpoint of the trust log, and there is none";
    return { maxTrustAgeSeconds, fresh: false, reason, ageSeconds: null };
  }
  const fresh = age <= maxTrustAgeSeconds;
  const reason = `the trust log's newest checkpoint is ${formatDuration(age)} old, ` +
    `past the limit of ${formatDuration(maxTrustAgeSeconds)}`;
  return { maxTrustAgeSeconds, fresh, reason: fresh ? null : reason, ageSeconds: Math.floor(age) };
}
