import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { v7 as uuidv7 } from "uuid";
import { encode } from "../../bytes.ts";
import { messageOf } from "../../errors.ts";
import { type Delivery, deliveryJournal } from "../../verbs/serve/deliveries.ts";
import type { Place, Subscriber } from "../../verbs/serve/webhooks.ts";
import {
  WEBHOOK_FIRST_RETRY_MS,
  WEBHOOK_GIVE_UP_MS,
  WEBHOOK_MAX_RETRY_MS,
  WEBHOOK_TIMEOUT_MS,
} from "../limits.ts";
import { Outbox } from "./outbox.ts";

export interface DeliveryOptions {
  now(): Date;
  /** Ends the work after the request in flight. */
  readonly stop: AbortSignal;
  readonly timeoutMs?: number;
}

type Answer = Pick<Delivery, "status" | "error">;

/** Sends a webhook's letters in order, up to one that must be tried again, and says when. */
export async function deliverOutbox(
  repo: Place,
  subscriber: Subscriber,
  { now, stop, timeoutMs = WEBHOOK_TIMEOUT_MS }: DeliveryOptions,
): Promise<{ retryAt?: Date }> {
  const outbox = new Outbox(repo, subscriber.id);
  let last: Answer | undefined;
  for (const delivery of outbox.ids()) {
    const letter = outbox.get(delivery);
    if (letter === undefined || stop.aborted) break;
    const isOld = now().getTime() - Date.parse(letter.queuedAt) >= WEBHOOK_GIVE_UP_MS;
    // Were each old letter to wait out its own timeout, a dead receiver's outbox would only grow.
    const answer: Answer = last = isOld && last?.status === null
      ? last
      : await post(subscriber, delivery, letter.body, timeoutMs);
    const at = now();
    const attempt = letter.attempts + 1;
    const outcome = outcomeOf(answer, isOld);

    if (outcome === "retrying") outbox.put(delivery, { ...letter, attempts: attempt });
    else outbox.delete(delivery);
    const names = { id: uuidv7(), webhook: subscriber.id, delivery };
    deliveryJournal(repo).put({ ...names, attempt, at: at.toISOString(), outcome, ...answer });

    if (outcome === "retrying") {
      const wait = Math.min(WEBHOOK_FIRST_RETRY_MS * 2 ** (attempt - 1), WEBHOOK_MAX_RETRY_MS);
      return { retryAt: new Date(at.getTime() + wait) };
    }
  }
  return {};
}

async function post(
  { url, secret }: Subscriber,
  delivery: string,
  body: string,
  timeoutMs: number,
): Promise<Answer> {
  const signal = AbortSignal.timeout(timeoutMs);
  const headers = {
    "content-type": "application/json",
    "x-event": "push",
    "x-delivery": delivery,
    "x-signature-256": `sha256=${hmac(sha256, encode(secret), encode(body)).toHex()}`,
  };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "manual",
    });
    await response.body?.cancel();
    const { status } = response;
    const redirected = status >= 300 && status < 400;
    return { status, error: redirected ? "redirects are not followed" : null };
  } catch (error) {
    if (signal.aborted) return { status: null, error: `no answer in ${timeoutMs} ms` };
    // The path of a webhook's URL is often a secret of its own.
    const cause = messageOf((error as Error).cause ?? error);
    return { status: null, error: cause.replaceAll(new URL(url).href, new URL(url).origin) };
  }
}

function outcomeOf({ status }: Answer, isOld: boolean): Delivery["outcome"] {
  if (status !== null && status >= 200 && status < 300) return "delivered";
  const passing = status === null || status === 408 || status === 429 || status >= 500;
  return passing && !isOld ? "retrying" : "abandoned";
}
