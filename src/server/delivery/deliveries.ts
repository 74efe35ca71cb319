import { messageOf } from "../../errors.ts";
import { workerUrl } from "../../program.ts";
import { listStandingRemotes } from "../../sync/standing/store.ts";
import { permissionFor, readSubscribers } from "../../verbs/serve/webhooks.ts";
import { type Scoped, startWorker } from "../../wake/scoped.ts";
import type { ToDelivery, Warning } from "../messages.ts";
import { locate, locateAll, type Located } from "../names.ts";
import { DELIVERY_SCOPE } from "../scopes.ts";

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
  #worker: Scoped<ToDelivery> | undefined;
  /** Replacements happen one at a time, so that no letter is in two workers' hands. */
  #replacing = Promise.resolve();
  #refresh: ReturnType<typeof setInterval> | undefined;
  readonly #warned = new Set<string>();

  constructor(private readonly root: string, private readonly warn: (message: string) => void) {}

  start(): void {
    this.#refresh = setInterval(() => this.#readAll(), REFRESH_MS);
    this.#readAll();
  }

  /** A repository has something to send. */
  notice(repository: string): void {
    const located = locate(this.root, repository);
    const known = this.#senders.filter(({ name }) => name === repository);
    if (located && JSON.stringify(this.#read(located)) !== JSON.stringify(known)) this.#readAll();
    this.#worker?.post({ type: "deliver", repository });
  }

  async stop(): Promise<void> {
    clearInterval(this.#refresh);
    this.#use([]);
    await this.#replacing;
  }

  #readAll(): void {
    const located = this.#orNone(() => locateAll(this.root));
    this.#use(located.flatMap((repository) => this.#read(repository)));
  }

  #read({ name, gitDir }: Located): Sender[] {
    const repo = { commonDir: gitDir };
    const hosts = [readSubscribers, listStandingRemotes].flatMap((list) =>
      this.#orNone(() => list(repo).map(({ url }) => permissionFor(new URL(url))))
    );
    return hosts.length > 0 ? [{ name, gitDir, hosts }] : [];
  }

  #use(senders: readonly Sender[]): void {
    if (JSON.stringify(senders) === JSON.stringify(this.#senders)) return;
    this.#senders = senders;
    this.#replacing = this.#replacing.then(async () => {
      const old = this.#worker;
      this.#worker = undefined;
      old?.post({ type: "stop" });
      await old?.closed.catch(() => {});
      if (senders.length > 0 && senders === this.#senders) {
        this.#worker = this.#startWorker(senders);
      }
    }).catch((error) => this.warn(`deliveries have stopped: ${messageOf(error)}`));
  }

  #startWorker(senders: readonly Sender[]): Scoped<ToDelivery> {
    const worker = startWorker<ToDelivery, Warning>(
      workerUrl("server/delivery/delivery_worker.ts"),
      DELIVERY_SCOPE.permissions({
        repositories: senders.map(({ gitDir }) => gitDir),
        hosts: senders.flatMap(({ hosts }) => hosts),
      }),
      ({ message }) => this.warn(message),
    );
    worker.post({ type: "start", repositories: senders });
    worker.closed.catch((error) => {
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
