import { messageOf } from "../../errors.ts";
import { workerUrl } from "../../program.ts";
import { SCOPES } from "../../scopes.ts";
import { listStandingRemotes } from "../../sync/standing/store.ts";
import { permissionFor, readSubscribers } from "../../verbs/serve/webhooks.ts";
import { type Scoped, startWorker, type Warned } from "../../workers.ts";
import { locate, locateAll, type Located } from "../names.ts";
import { Chore } from "./chore.ts";
import type { DeliveryWorker } from "./delivery_worker.ts";

/** How often the repositories are read for webhooks and remotes that a local command added. */
const REFRESH_MS = 3000;

/** A repository that has somewhere to deliver to. */
interface Sender {
  readonly name: string;
  readonly gitDir: string;
  readonly hosts: readonly string[];
}

/**
 * Keeps a delivery worker that can reach the configured hosts and no others. A worker's rights are
 * fixed, so it is replaced when those change. With nowhere to deliver to, there is none.
 */
export class Deliveries {
  #senders: readonly Sender[] = [];
  #worker: Scoped<DeliveryWorker> | undefined;
  /** Replacements happen one at a time, so that no letter is in two workers' hands. */
  readonly #refresh: Chore;
  readonly #warned = new Set<string>();

  constructor(private readonly root: string, private readonly warn: (message: string) => void) {
    this.#refresh = new Chore(async () => {
      await this.#use(this.#orNone(() => locateAll(root)).flatMap((each) => this.#read(each)));
      return { retryAt: new Date(Date.now() + REFRESH_MS) };
    }, (message) => warn(`deliveries have stopped: ${message}`));
  }

  start(): void {
    this.#refresh.request();
  }

  /** A repository has something to send. */
  notice(repository: string): void {
    const located = locate(this.root, repository);
    const known = this.#senders.filter(({ name }) => name === repository);
    if (located && !areSame(this.#read(located), known)) this.#refresh.request();
    this.#worker?.tell("deliver", repository);
  }

  async stop(): Promise<void> {
    await this.#refresh.finish();
    await this.#use([]);
  }

  #read({ name, gitDir }: Located): Sender[] {
    const repo = { commonDir: gitDir };
    const hosts = [readSubscribers, listStandingRemotes].flatMap((list) =>
      this.#orNone(() => list(repo).map(({ url }) => permissionFor(new URL(url))))
    );
    return hosts.length > 0 ? [{ name, gitDir, hosts }] : [];
  }

  async #use(senders: readonly Sender[]): Promise<void> {
    if (areSame(senders, this.#senders)) return;
    this.#senders = senders;
    const old = this.#worker;
    this.#worker = undefined;
    await old?.ask("stop").catch(() => {}).then(old.close);
    if (senders.length > 0) this.#worker = this.#startWorker(senders);
  }

  #startWorker(senders: readonly Sender[]): Scoped<DeliveryWorker> {
    const worker = startWorker<DeliveryWorker>(
      workerUrl("server/delivery/delivery_worker.ts"),
      SCOPES.delivery(senders.map(({ gitDir }) => gitDir), senders.flatMap(({ hosts }) => hosts)),
      { warn: this.warn } satisfies Warned,
    );
    for (const { name, gitDir } of senders) worker.tell("adopt", name, gitDir);
    worker.crashed.catch((error) => {
      this.warn(`deliveries: ${messageOf(error)}`);
      // The next refresh sees a change, and starts another.
      this.#senders = [];
    });
    return worker;
  }

  /** One damaged file must not stop the other deliveries, nor be reported at every refresh. */
  #orNone<T>(read: () => T[]): T[] {
    try {
      return read();
    } catch (error) {
      const message = messageOf(error);
      if (!this.#warned.has(message)) this.warn(message);
      this.#warned.add(message);
      return [];
    }
  }
}

function areSame(these: readonly Sender[], those: readonly Sender[]): boolean {
  return JSON.stringify(these) === JSON.stringify(those);
}
