import { isLoopback } from "../transport/url.ts";
import type { Exchange } from "./exchange.ts";
import { HttpError } from "./problem.ts";
import { RateLimit } from "./rate_limit.ts";
import type { ServerSettings } from "./settings.ts";

/** What stands between strangers and the server, before any repository is looked at. */
export class Guard {
  readonly #rate: RateLimit;
  readonly #publicNames: readonly string[];

  constructor(private readonly settings: ServerSettings) {
    this.#rate = new RateLimit(settings.anonymousRate);
    this.#publicNames = settings.urls.map((url) => new URL(url).hostname);
  }

  /** The client's address. Only a proxy on this machine is believed about who it speaks for. */
  addressOf(request: Request, peer: string): string {
    if (this.settings.urls.length === 0 || !isLoopback(peer)) return peer;
    const last = request.headers.get("X-Forwarded-For")?.split(",").at(-1)?.trim() ?? "";
    return /^[\da-f.:]{3,45}$/i.test(last) ? last : peer;
  }

  /** A page in a browser can send a request that carries its user's saved password. */
  refuseCrossSite(request: Request): void {
    if (request.method === "GET" || request.method === "HEAD") return;
    if (request.headers.has("Origin")) throw new HttpError(403, "web pages may not write here");
  }

  /** A web page could reach a loopback server by pointing its own name at it. */
  refuseForeignHost(request: Request): void {
    if (!isLoopback(this.settings.hostname)) return;
    const name = URL.parse(request.url)?.hostname ?? "";
    if (isLoopback(name) || this.#publicNames.includes(name)) return;
    throw new HttpError(
      421,
      `this server does not answer to ${name}`,
      "behind a proxy, start it with --url",
    );
  }

  /** Lets in a request that has proved no membership, or throws. */
  admitStranger({ request, address }: Exchange): void {
    this.charge(address);
    this.refuseForeignHost(request);
  }

  /** Counts a request that proved no membership, and throws if it is one too many. */
  charge(address: string): void {
    if (this.settings.anonymousRate === 0 || this.#rate.take(address, performance.now())) return;
    throw new HttpError(
      429,
      `over ${this.settings.anonymousRate} requests a second without a member's credential`,
      "slow down, or authenticate",
    );
  }

  refund(address: string): void {
    this.#rate.refund(address);
  }
}
