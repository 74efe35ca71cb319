import { type AppOptions, createApp } from "./app.ts";
import { hostsOf } from "./hosts.ts";
import { problemResponse } from "./problem.ts";
import { Sites } from "./sites.ts";

/** The app, on a port. */
export interface Listening {
  readonly port: number;
  /** Turns new requests away, and resolves once those in flight have been answered. */
  close(): Promise<void>;
}

const STOPPING = { status: 503, error: "the server is stopping", hint: "try again in a moment" };

/** How long the last answers have to leave, once all have been written. */
const LAST_BYTES_MS = 2000;

/** Starts answering requests. Throws if the address is taken, or the certificate is no good. */
export function listen(options: Omit<AppOptions, "hosts" | "sites">): Listening {
  const { root, hostname, port, urls, tls } = options.settings;
  const inFlight = new Set<Promise<unknown>>();
  let closing = false;

  const server = Deno.serve({ hostname, port, ...tls, onListen() {} }, (request, info) => {
    if (closing) return problemResponse(STOPPING, "text");
    const { completed, remoteAddr } = info;
    const response = app.fetch(request, { peer: remoteAddr.hostname, completed });
    const over = Promise.allSettled([response, completed]);
    inFlight.add(over);
    over.then(() => inFlight.delete(over));
    return response;
  });
  const sites = new Sites(root, options.context);
  const app = createApp({ ...options, sites, hosts: hostsOf(urls, hostname, server.addr.port) });

  async function close(): Promise<void> {
    closing = true;
    // Deno's own shutdown cuts off the bodies of requests that are still arriving.
    await Promise.all(inFlight);
    // It also waits for every connection, even one that will never finish a request.
    const { promise: late, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, LAST_BYTES_MS);
    await Promise.race([server.shutdown(), late]);
    clearTimeout(timer);
    sites[Symbol.dispose]();
  }
  return { port: server.addr.port, close };
}
