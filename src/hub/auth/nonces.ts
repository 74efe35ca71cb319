import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "../../bytes.ts";
import { MAX_SPENT_NONCES, NONCE_SECONDS } from "./limits.ts";
import { Unauthenticated } from "./proof.ts";

/**
 * Single-use nonces that die with the process. Each carries its own expiry under an HMAC, so
 * issuing one stores nothing, and strangers cannot fill the store. Only spent ones are kept.
 */
export class Nonces {
  readonly #secret = crypto.getRandomValues(new Uint8Array(32));
  /** From a spent nonce's random part to its expiry, oldest spend first. */
  readonly #spent = new Map<string, number>();
  /** The latest expiry that was forgotten. A clock set back must not revive those nonces. */
  #forgottenUpTo = 0;

  constructor(private readonly capacity: number = MAX_SPENT_NONCES) {}

  issue(now: Date): string {
    const expiry = Math.max(now.getTime(), this.#forgottenUpTo) + NONCE_SECONDS * 1000;
    const body = `${expiry}.${crypto.randomUUID()}`;
    return `${body}.${this.#tag(body)}`;
  }

  /** Uses the nonce up, or throws. Call it only once the signer has proved to be a member. */
  spend(nonce: string, now: Date): void {
    const [expiry, random, tag = ""] = nonce.split(".", 3);
    // Comparing tags of the tags leaks nothing through timing.
    const genuine = this.#tag(tag) === this.#tag(this.#tag(`${expiry}.${random}`));
    if (!genuine || Number(expiry) <= Math.max(now.getTime(), this.#forgottenUpTo)) {
      throw new Unauthenticated("the nonce has expired, or is not this server's", RETRY);
    }
    if (this.#spent.has(random)) throw new Unauthenticated("the nonce was already used", RETRY);

    this.#forgetExpired(now);
    if (this.#spent.size >= this.capacity) {
      throw new Unauthenticated(
        "the server has taken too many envelopes in the last five minutes",
        "wait, or use a credential from `waymark credential`",
      );
    }
    this.#spent.set(random, Number(expiry));
  }

  #forgetExpired(now: Date): void {
    for (const [random, expiry] of this.#spent) {
      if (expiry > now.getTime()) return;
      this.#spent.delete(random);
      this.#forgottenUpTo = Math.max(this.#forgottenUpTo, expiry);
    }
  }

  #tag(text: string): string {
    return hmac(sha256, this.#secret, encode(text)).toHex();
  }
}

const RETRY = "sign the request again with the nonce in this answer";
