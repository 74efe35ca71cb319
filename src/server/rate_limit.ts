import { LRUCache } from "lru-cache";
import { ANONYMOUS_BURST_SECONDS, MAX_TRACKED_ADDRESSES } from "./limits.ts";

interface Bucket {
  tokens: number;
  at: number;
}

/** A token bucket for each address, drawn on by requests that prove no membership. */
export class RateLimit {
  readonly #buckets = new LRUCache<string, Bucket>({ max: MAX_TRACKED_ADDRESSES });

  constructor(private readonly perSecond: number) {}

  /** Counts a request; false if it is one too many. */
  take(address: string, nowMs: number): boolean {
    const burst = this.perSecond * ANONYMOUS_BURST_SECONDS;
    const key = networkOf(address);
    const bucket = this.#buckets.get(key) ?? { tokens: burst, at: nowMs };
    this.#buckets.set(key, bucket);
    bucket.tokens = Math.min(burst, bucket.tokens + (nowMs - bucket.at) / 1000 * this.perSecond);
    bucket.at = nowMs;
    if (bucket.tokens < 1) return false;
    bucket.tokens -= 1;
    return true;
  }

  /** Git asks without its credential first, so a member's request pays that one back. */
  refund(address: string): void {
    const bucket = this.#buckets.peek(networkOf(address));
    if (bucket) bucket.tokens += 1;
  }
}

/** One IPv6 customer holds a whole /64, and counts as one address. */
function networkOf(address: string): string {
  if (address.includes(".")) return address;
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).join(":");
}
