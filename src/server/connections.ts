/**
 * Accepts connections, which `Deno.serve` does not do well enough: it waits for ever for a request's
 * headers, and it never accepts again once it has run out of file descriptors. `node:http`
 * has neither fault, but takes several times the CPU for a request.
 *
 * A stalled TLS handshake is beyond reach: the runtime finishes one before it closes the socket.
 */
import { messageOf } from "../errors.ts";
import { sleep, within } from "../waiting.ts";
import { ACCEPT_RETRY_MS, FIRST_REQUEST_MS, IDLE_CONNECTION_MS } from "./limits.ts";
import type { ServerSettings } from "./settings.ts";

/** What is known of a request, besides the request. */
export interface Connection {
  readonly peer: string;
  /** Settles when the response has been sent, or the client has gone. */
  readonly completed: Promise<void>;
}

export interface AcceptOptions extends Pick<ServerSettings, "hostname" | "port" | "tls"> {
  readonly firstRequestMs?: number;
  readonly idleMs?: number;
  answer(request: Request, connection: Connection): Response | Promise<Response>;
  warn(message: string): void;
}

/** A port that takes connections. */
export interface Listening {
  readonly port: number;
  /** Resolves once the requests in flight have been answered, and the port is closed. */
  close(): Promise<void>;
}

/** How long the last answers have to leave, once all have been written. */
const LAST_BYTES_MS = 2000;

/** The server behind `Deno.serve`, for one connection. The runtime has no public name for it. */
const { serveHttpOnConnection } = Reflect.get(Deno, Reflect.get(Deno, "internal")) as {
  serveHttpOnConnection(
    socket: Deno.Conn,
    cut: AbortSignal,
    handler: Deno.ServeHandler<Deno.NetAddr>,
    onError: (error: unknown) => Response,
    onListen: () => void,
  ): Deno.HttpServer;
};

/** Serves HTTP on a port. Throws if the address is taken, or the certificate is no good. */
export function acceptConnections(options: AcceptOptions): Listening {
  const { hostname, port, tls, answer, warn } = options;
  const { firstRequestMs = FIRST_REQUEST_MS, idleMs = IDLE_CONNECTION_MS } = options;
  const listener = tls
    ? Deno.listenTls({ hostname, port, ...tls, alpnProtocols: ["h2", "http/1.1"] })
    : Deno.listen({ hostname, port });
  const inFlight = new Set<Promise<unknown>>();
  const open = new Set<Deno.HttpServer>();
  let closed = false;

  function serve(socket: Deno.Conn<Deno.NetAddr>): void {
    const peer = socket.remoteAddr.hostname;
    const cut = new AbortController();
    let idle = setTimeout(() => cut.abort(), firstRequestMs);
    let requests = 0;
    const server = serveHttpOnConnection(socket, cut.signal, (request, { completed }) => {
      requests += 1;
      clearTimeout(idle);
      const response = answer(request, { peer, completed });
      const over = Promise.allSettled([response, completed]).then(() => {
        inFlight.delete(over);
        if (--requests === 0 && open.has(server)) idle = setTimeout(() => cut.abort(), idleMs);
      });
      inFlight.add(over);
      return response;
    }, (error) => {
      warn(messageOf(error));
      return new Response(null, { status: 500 });
    }, () => {});
    open.add(server);
    // It rejects when a client breaks the protocol, which is that client's affair.
    server.finished.catch(() => {}).then(() => {
      open.delete(server);
      clearTimeout(idle);
    });
  }

  async function accept(): Promise<void> {
    while (!closed) {
      try {
        serve(await listener.accept());
      } catch (error) {
        if (closed) return;
        warn(`could not accept a connection: ${messageOf(error)}`);
        await sleep(ACCEPT_RETRY_MS);
      }
    }
  }

  async function close(): Promise<void> {
    // Deno's own shutdown cuts off the bodies of requests that are still arriving.
    await Promise.all(inFlight);
    closed = true;
    listener.close();
    // It also waits for every connection, even one that will never finish a request.
    const shutdowns = open.values().map((server) => server.shutdown());
    await within(LAST_BYTES_MS, Promise.allSettled(shutdowns));
  }

  accept();
  return { port: listener.addr.port, close };
}
