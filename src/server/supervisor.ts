import { failure } from "../errors.ts";
import { workerUrl } from "../program.ts";
import { startWorker } from "../wake/scoped.ts";
import { Deliveries } from "./delivery/deliveries.ts";
import { hostAndPort } from "./hosts.ts";
import type { FromHttp, ToHttp } from "./messages.ts";
import { HTTP_SCOPE } from "./scopes.ts";
import type { ServerSettings } from "./settings.ts";
import { upkeepQueue } from "./upkeep/queue.ts";

/** Where a server's news goes. */
export interface Listener {
  log(lines: string): void;
  warn(message: string): void;
  /** Logs have moved. Called only under `settings.wake`. */
  moved(repository: string, refs: readonly string[]): void;
}

export interface RunningServer {
  /** Where it listens. */
  readonly url: string;
  /** Rejects if the HTTP worker crashes. */
  readonly closed: Promise<void>;
  /** Turns new requests away, and resolves once the requests in flight have been answered. */
  stop(): Promise<void>;
}

/** Starts the workers of `serve` and passes messages between them. It reads no request. */
export async function startServer(
  settings: ServerSettings,
  listener: Listener,
): Promise<RunningServer> {
  const { root, hostname, port, tls } = settings;
  const address = hostAndPort(hostname, port);
  const listening = Promise.withResolvers<number>();
  const deliveries = new Deliveries(root, listener.warn);
  const queueUpkeep = upkeepQueue(root, listener.warn);

  function onMessage(message: FromHttp): void {
    switch (message.type) {
      case "listening":
        return listening.resolve(message.port);
      case "cannot-listen":
        return listening.reject(failure(
          `cannot listen on ${address}: ${message.message}`,
          `check --port and --hostname${tls ? ", and that --cert-key is the key of --cert" : ""}`,
        ));
      case "log":
        return listener.log(message.lines);
      case "warning":
        return listener.warn(message.message);
      case "moved":
        return listener.moved(message.repository, message.refs);
      case "deliver":
        return deliveries.notice(message.repository);
      case "upkeep":
        return void queueUpkeep(message.repository, message.task)
          .then((outcome) => http.post({ type: "upkept", ticket: message.ticket, outcome }));
    }
  }

  const http = startWorker<ToHttp, FromHttp>(
    workerUrl("server/http_worker.ts"),
    HTTP_SCOPE.permissions({ root, address }),
    onMessage,
  );
  http.closed.catch(listening.reject);
  http.post({ type: "listen", settings });
  const url = `${tls ? "https" : "http"}://${hostAndPort(hostname, await listening.promise)}`;
  deliveries.start();

  async function stop(): Promise<void> {
    http.post({ type: "stop" });
    await http.closed;
    await deliveries.stop();
  }
  return { url, closed: http.closed, stop };
}
