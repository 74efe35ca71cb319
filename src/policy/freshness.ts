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
  const newest = trust.checkpoints.findLast((time) => time <= now.getTime() + MAX_CLOCK_SKEW_MS);
  if (newest === undefined) {
    const reason = "the rules require a recent checkpoint of the trust log, and there is none";
    return { maxTrustAgeSeconds, fresh: false, reason, ageSeconds: null };
  }
  const age = Math.max(0, now.getTime() - newest) / 1000;
  const fresh = age <= maxTrustAgeSeconds;
  const reason = `the trust log's newest checkpoint is ${formatDuration(age)} old, ` +
    `past the limit of ${formatDuration(maxTrustAgeSeconds)}`;
  return { maxTrustAgeSeconds, fresh, reason: fresh ? null : reason, ageSeconds: Math.floor(age) };
}
