/** Answers requests. It has the root folder and its port: it cannot spawn, nor connect elsewhere. */
import { messageOf } from "../errors.ts";
import { joinSupervisor, workerContext } from "../wake/scoped.ts";
import { afterWrite } from "./after_write.ts";
import { createApp } from "./app.ts";
import { hostsOf } from "./hosts.ts";
import type { FromHttp, ToHttp } from "./messages.ts";
import type { ServerSettings } from "./settings.ts";
import { Sites } from "./sites.ts";

/** Log lines go to the supervisor in batches, as a message costs more than a small request. */
const LOG_BATCH_MS = 50;

let server: Deno.HttpServer<Deno.NetAddr> | undefined;
let sites: Sites | undefined;
const lines: string[] = [];

const supervisor = joinSupervisor<ToHttp, FromHttp>(async (message) => {
  if (message.type === "listen") return listen(message.settings);
  await server?.shutdown();
  sites?.[Symbol.dispose]();
  flushLog();
  supervisor.close();
});

const warn = (message: string): void => supervisor.post({ type: "warning", message });

// One request's stray rejection, as from a stream whose client left, must not end every other.
globalThis.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  warn(messageOf(event.reason));
});

function listen(settings: ServerSettings): void {
  const { root, hostname, urls, tls, wake } = settings;
  const context = workerContext(root, warn);
  try {
    server = Deno.serve(
      { hostname, port: settings.port, ...tls, onListen: () => {} },
      (request, { remoteAddr, completed }) =>
        app.fetch(request, { peer: remoteAddr.hostname, completed }),
    );
  } catch (error) {
    return supervisor.post({ type: "cannot-listen", message: messageOf(error) });
  }
  const { port } = server.addr;
  sites = new Sites(root, context);
  const applied = afterWrite({ wake, context }, supervisor.post);
  const hosts = hostsOf(urls, hostname, port);
  const app = createApp({ settings, hosts, sites, context, applied, log });
  supervisor.post({ type: "listening", port });
}

function log(line: string): void {
  if (lines.push(line) === 1) setTimeout(flushLog, LOG_BATCH_MS);
}

function flushLog(): void {
  if (lines.length > 0) supervisor.post({ type: "log", lines: lines.splice(0).join("\n") });
}
