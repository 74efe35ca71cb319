import { failure, messageOf } from "../errors.ts";
import { workerUrl } from "../program.ts";
import { SCOPES } from "../scopes.ts";
import { startWorker } from "../workers.ts";
import { Deliveries } from "./delivery/deliveries.ts";
import { hostAndPort } from "./hosts.ts";
import type { HttpWorker } from "./http_worker.ts";
import type { ServerSettings } from "./settings.ts";
import { upkeepQueue } from "./upkeep/queue.ts";
import type { UpkeepTask } from "./upkeep/tasks.ts";

/** Where a server's news goes. */
export interface Listener {
  log(lines: string): void;
  warn(message: string): void;
  /** Logs have moved. Called only under `settings.wake`. */
  moved(repository: string, refs: readonly string[]): void;
}

/** What the HTTP worker may ask for. */
export interface ForHttp extends Listener {
  /** A repository has something to send. */
  deliver(repository: string): void;
  upkeep(repository: string, task: UpkeepTask): Promise<unknown>;
}

export interface RunningServer {
  /** Where it listens. */
  readonly url: string;
  /** Rejects if the HTTP worker crashes. */
  readonly crashed: Promise<never>;
  /** Turns new requests away, and resolves once the requests in flight have been answered. */
  stop(): Promise<void>;
}

/** Starts the workers of `serve` and passes calls between them. It reads no request. */
export async function startServer(
  settings: ServerSettings,
  listener: Listener,
): Promise<RunningServer> {
  const { root, hostname, tls } = settings;
  const address = hostAndPort(hostname, settings.port);
  const deliveries = new Deliveries(root, listener.warn);
  const offer: ForHttp = {
    ...listener,
    deliver: (repository) => deliveries.notice(repository),
    upkeep: upkeepQueue(root, listener.warn),
  };
  const code = workerUrl("server/http_worker.ts");
  const http = startWorker<HttpWorker>(code, SCOPES.http(root, address), offer);
  const port = await http.ask("listen", settings).catch((error) => {
    throw failure(
      `cannot listen on ${address}: ${messageOf(error)}`,
      `check --port and --hostname${tls ? ", and that --cert-key is the key of --cert" : ""}`,
    );
  });
  http.tell("warmUp");
  deliveries.start();

  async function stop(): Promise<void> {
    await http.ask("stop").finally(http.close);
    await deliveries.stop();
  }
  const url = `${tls ? "https" : "http"}://${hostAndPort(hostname, port)}`;
  return { url, crashed: http.crashed, stop };
}
