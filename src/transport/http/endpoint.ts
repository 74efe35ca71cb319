/** Requests to one repository's URL: proving who asks, giving up on silence, and clear errors. */
import { concat, decode } from "../../bytes.ts";
import { failure, messageOf, notFound, refusal, WaymarkError } from "../../errors.ts";
import type { Chunks } from "../../git/deflate.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { MAX_ERROR_BYTES, MAX_REDIRECTS } from "../limits.ts";
import { displayName, type Remote } from "../remote.ts";
import { withoutCredentials } from "../url.ts";
import { type HttpSettings, httpSettings, type Settings } from "./settings.ts";
import { SilenceWatch } from "./silence.ts";

/** One request. */
export interface Call {
  readonly method: "GET" | "HEAD" | "POST" | "PUT" | "DELETE";
  /** What follows the repository's URL. */
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** A function gives the body afresh each time that the request is sent. */
  readonly body?: Uint8Array<ArrayBuffer> | (() => Chunks);
  /** The ref commands of a push, for a proof that signs them. */
  readonly commands?: readonly RefUpdate[];
}

/** A response. Dispose of it, read or not. */
export interface Answer extends Disposable {
  readonly status: number;
  readonly headers: Headers;
  readonly body: AsyncIterable<Uint8Array>;
}

/** Decides what a request shows of who is asking. */
export interface Authenticator {
  /** Authorization headers, or none, to try. The next is asked for only after a 401 or 403. */
  proofs(call: Call, endpoint: Endpoint): AsyncIterable<string | undefined>;
  /** Sees the headers of every response. */
  observe(headers: Headers): void;
  /** What to do about a denied proof, where this side knows better than the remote. */
  advice(headers: Headers): string | undefined;
}

/** A repository at an HTTP or HTTPS URL. */
export class Endpoint {
  readonly name: string;
  readonly #repo: Settings;
  readonly #remote: Remote;
  readonly #authenticator?: Authenticator;
  #base: URL;
  #settings: HttpSettings;
  /** As in git, only the first request may be redirected, and the rest go where it led. */
  #redirectsLeft: number;

  constructor(repo: Settings, remote: Remote, authenticator?: Authenticator) {
    this.name = displayName(remote);
    const base = URL.parse(withoutCredentials(remote.url).replace(/\/+$/, ""));
    if (!base) throw failure(`the URL of ${this.name} is malformed`);
    this.#repo = repo;
    this.#remote = remote;
    this.#authenticator = authenticator;
    this.#base = base;
    this.#settings = httpSettings(repo, remote, base);
    this.#redirectsLeft = !remote.isFixed && this.#settings.followsRedirects ? MAX_REDIRECTS : 0;
  }

  /** Where a path of this repository is. */
  url(path: string): URL {
    return new URL(this.#base.href.replace(/\/?$/, "/") + path);
  }

  /** The answer to a call that must succeed. Each proof is tried in turn. */
  async request(call: Call): Promise<Answer> {
    let firstDenial: WaymarkError | undefined;
    let unproven: WaymarkError | undefined;
    for await (const proof of this.#authenticator?.proofs(call, this) ?? [undefined]) {
      const answer = await this.#send(call, proof);
      if (answer.status < 300) return answer;
      // A proof is meant for one host, so they are all made afresh.
      if (this.#follow(call, answer)) return await this.request(call);
      const error = await this.#errorOf(answer, proof);
      if (error.kind !== "refused") throw error;
      if (proof === undefined) unproven = error;
      else firstDenial ??= error;
    }
    throw firstDenial ?? unproven;
  }

  /** The answer to a call, whatever its status. Only one that shows no proof follows a redirect. */
  async send(call: Call, authorization?: string): Promise<Answer> {
    const answer = await this.#send(call, authorization);
    return !authorization && this.#follow(call, answer) ? await this.send(call) : answer;
  }

  async #send(call: Call, authorization?: string): Promise<Answer> {
    const headers = new Headers([...this.#settings.headers, ...Object.entries(call.headers ?? {})]);
    if (authorization) headers.set("Authorization", authorization);
    const watch = new SilenceWatch();
    try {
      const response = await fetch(this.url(call.path), {
        method: call.method,
        headers,
        body: typeof call.body === "function"
          ? ReadableStream.from(watch.over(call.body()))
          : call.body,
        redirect: "manual",
        signal: watch.signal,
        client: this.#settings.client,
      });
      if (!isRedirect(response)) this.#redirectsLeft = 0;
      this.#authenticator?.observe(response.headers);
      return {
        status: response.status,
        headers: response.headers,
        body: this.#chunksOf(response, watch),
        [Symbol.dispose]: () => watch.end(),
      };
    } catch (error) {
      watch.end();
      throw this.#unreachable(error);
    }
  }

  /** Moves to where an answer says that the repository is, unless that would give up TLS. */
  #follow({ path }: Call, answer: Answer): boolean {
    if (this.#redirectsLeft === 0 || !isRedirect(answer)) return false;
    const target = URL.parse(answer.headers.get("Location")!, this.url(path));
    if (!target?.href.endsWith(`/${path}`)) return false;
    if (target.protocol !== "https:" && target.protocol !== this.#base.protocol) return false;
    answer[Symbol.dispose]();
    this.#redirectsLeft--;
    this.#base = new URL(withoutCredentials(target.href.slice(0, -path.length - 1)));
    this.#settings = httpSettings(this.#repo, this.#remote, this.#base);
    return true;
  }

  async *#chunksOf(response: Response, watch: SilenceWatch): AsyncGenerator<Uint8Array> {
    try {
      yield* watch.over(response.body ?? []);
    } catch (error) {
      throw this.#unreachable(error);
    }
  }

  #unreachable(error: unknown): WaymarkError {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    if (cause instanceof WaymarkError) return cause;
    const reason = messageOf(cause).replace(/^error sending request.*?\): /, "");
    const hint = reason.includes("certificate")
      ? "name its authority in git's http.sslCAInfo; a self-signed certificate needs CA:FALSE"
      : `check that ${this.#base} is up`;
    return failure(`could not reach ${this.name}: ${reason}`, hint);
  }

  async #errorOf(denied: Answer, proof: string | undefined): Promise<WaymarkError> {
    using answer = denied;
    if (isRedirect(answer)) {
      const location = withoutCredentials(answer.headers.get("Location")!);
      return failure(`${this.name} has moved to ${location}`, "if that is right, use the new URL");
    }
    const isText = answer.headers.get("Content-Type")?.startsWith("text/plain");
    const [said, hint] = isText ? (await beginningOf(answer)).trim().split(/\s*\nhint: /) : [];
    const message = `${this.name} answered ${answer.status}` +
      (said ? `: ${said.replace(/^error: /, "")}` : "");
    if (answer.status === 401 || answer.status === 403) {
      if (proof === undefined) {
        return refusal(message, "give a member's key with --key or WAYMARK_KEY");
      }
      return refusal(message, this.#authenticator?.advice(answer.headers) ?? hint);
    }
    return (answer.status === 404 ? notFound : failure)(message, hint);
  }
}

function isRedirect({ status, headers }: Pick<Answer, "status" | "headers">): boolean {
  return status >= 300 && status < 400 && headers.has("Location");
}

/** As much of a body as a message may quote. */
export async function beginningOf(answer: Answer): Promise<string> {
  return decode((await readPast(answer, MAX_ERROR_BYTES)).subarray(0, MAX_ERROR_BYTES));
}

/** All of a body, or as much as had come when it went past the limit. */
export async function readPast({ body }: Answer, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if ((size += chunk.length) > maxBytes) break;
  }
  return concat(chunks);
}
