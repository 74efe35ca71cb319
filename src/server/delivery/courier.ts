import type { Context } from "../../context.ts";
import { messageOf } from "../../errors.ts";
import { isUnchanged, type Stamp, stampOfRefs } from "../../git/refs/stamp.ts";
import { openRepository } from "../../git/repository.ts";
import { type Hub, openHub } from "../../hub/hub.ts";
import { forwardPending } from "../../sync/standing/forward.ts";
import { listStandingRemotes } from "../../sync/standing/store.ts";
import { type Place, readSubscribers } from "../../verbs/serve/webhooks.ts";
import { Chore } from "./chore.ts";
import { deliverOutbox } from "./webhook.ts";

/** How often refs are looked at for what local commands wrote, which standing remotes want too. */
const POLL_MS = 1000;

/** Everything that one repository sends. Each webhook, and the forwarder, goes at its own pace. */
export class Courier {
  readonly #place: Place;
  readonly #stop = new AbortController();
  readonly #webhooks = new Map<string, Chore>();
  readonly #forwarder: Chore;
  readonly #poll = setInterval(() => this.#attempt(() => this.#look()), POLL_MS);
  #stamp: Stamp = null;
  #hub: Hub | undefined;

  /** Starts with what an earlier server left unsent. */
  constructor(gitDir: string, private readonly context: Context) {
    this.#place = { commonDir: gitDir };
    this.#forwarder = new Chore(() => this.#forward(), context.warn);
    this.deliver();
  }

  deliver(): void {
    this.#forwarder.request();
    this.#attempt(() => {
      for (const { id } of readSubscribers(this.#place)) {
        const chore = this.#webhooks.get(id) ?? new Chore(() => this.#send(id), this.context.warn);
        this.#webhooks.set(id, chore);
        if (!chore.resting) chore.request();
      }
    });
  }

  async stop(): Promise<void> {
    clearInterval(this.#poll);
    this.#stop.abort();
    await Promise.all([this.#forwarder, ...this.#webhooks.values()].map((chore) => chore.finish()));
  }

  #look(): void {
    const before = this.#stamp;
    this.#stamp = stampOfRefs(this.#place.commonDir);
    if (!isUnchanged(before, this.#stamp)) this.#forwarder.request();
  }

  async #send(webhook: string): Promise<{ retryAt?: Date }> {
    const subscriber = readSubscribers(this.#place).find(({ id }) => id === webhook);
    const options = { now: this.context.now, stop: this.#stop.signal };
    return subscriber ? await deliverOutbox(this.#place, subscriber, options) : {};
  }

  async #forward(): Promise<{ retryAt?: Date }> {
    if (listStandingRemotes(this.#place).length === 0) return {};
    const thorough = this.#hub === undefined;
    const hub = this.#hub ??= openHub(openRepository(this.#place.commonDir), this.context);
    return await forwardPending({ repo: hub.repo, hub, context: this.context }, { thorough });
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.context.warn(messageOf(error));
    }
  }
}
