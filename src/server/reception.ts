import type { Context } from "../context.ts";
import { notFound } from "../errors.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { formatChallenge, offerNonce } from "../hub/auth/challenge.ts";
import { checkBody, checkCommands } from "../hub/auth/envelope.ts";
import { demandAccess } from "./access.ts";
import { Authenticator, type Proven } from "./authenticate.ts";
import { describeRequest, type Exchange } from "./exchange.ts";
import { Guard } from "./guard.ts";
import { problemOf, problemResponse } from "./problem.ts";
import type { Route } from "./route.ts";
import type { ServerSettings } from "./settings.ts";
import type { Site, Sites } from "./sites.ts";
import type { UpkeepResult, UpkeepTask } from "./upkeep/tasks.ts";

export interface ReceptionOptions {
  readonly settings: ServerSettings;
  /** The hosts that a credential may be bound to. */
  readonly hosts: readonly string[];
  readonly sites: Sites;
  readonly context: Context;
  applied(site: Site, updates: readonly RefUpdate[]): void;
  upkeep(site: Site, task: UpkeepTask): Promise<unknown>;
}

/** Takes a request to its handler: which repository, who asks, and whether they may. */
export class Reception {
  readonly guard: Guard;
  readonly #authenticator: Authenticator;

  constructor(private readonly options: ReceptionOptions) {
    this.guard = new Guard(options.settings);
    this.#authenticator = new Authenticator(options.hosts);
  }

  /** Answers a route. Whatever goes wrong becomes a response. */
  async answer(
    exchange: Exchange,
    route: Route,
    params: Record<string, string>,
  ): Promise<Response> {
    const response = await this.#handle(exchange, route, params)
      .catch((error) => this.refuse(exchange, error, route.errors));
    if (exchange.proven?.envelope) offerNonce(response.headers, this.#nonce());
    return response;
  }

  /** The response for an error. */
  refuse({ request, trust }: Exchange, error: unknown, as: Route["errors"]): Response {
    const problem = problemOf(error);
    // A fault may name a file, and where the server keeps its files is no client's business.
    const relative = (text: string): string =>
      text.replaceAll(`${this.options.settings.root}/`, "");
    const said = { error: relative(problem.error), hint: problem.hint && relative(problem.hint) };
    // A browser sends its saved password until it is challenged, and so could never give another.
    const isBrowsing = request.method === "GET" && request.headers.get("Accept")?.includes("html");
    const status = problem.status === 403 && trust && isBrowsing ? 401 : problem.status;
    const response = problemResponse({ status, ...said }, as);
    if (status === 401) {
      const challenge = trust ? { nonce: this.#nonce(), repo: trust.repoId } : undefined;
      response.headers.set("WWW-Authenticate", formatChallenge(challenge));
    }
    if (status === 429) response.headers.set("Retry-After", "1");
    if (status >= 500) {
      const cause = error instanceof Error ? error.stack : error;
      this.options.context.warn(`${describeRequest(request)} failed: ${cause}`);
    }
    return response;
  }

  async #handle(
    exchange: Exchange,
    route: Route,
    params: Record<string, string>,
  ): Promise<Response> {
    const { settings, sites, applied, upkeep } = this.options;
    const { request } = exchange;
    this.guard.refuseCrossSite(request);
    const site = exchange.site = sites.open(params.repo);
    if (site === undefined) {
      this.guard.admitStranger(exchange);
      throw notFound("there is no such repository", "make one on the server with `waymark init`");
    }

    exchange.trust = await site.hub.trust();
    const proven = exchange.proven = await this.#identify(exchange);
    const caller = proven?.caller ?? { kind: "anonymous", open: settings.open };
    const envelope = proven?.envelope;
    return await route.handle(request, {
      ...site,
      caller,
      access: await demandAccess(site.hub, caller, route.access, exchange),
      params,
      checkCommands: (updates) => envelope && checkCommands(envelope, updates),
      checkBody: (body) => envelope && checkBody(envelope, body),
      applied: (updates) => applied(site, updates),
      upkeep: <Task extends UpkeepTask>(task: Task) =>
        upkeep(site, task) as Promise<UpkeepResult<Task>>,
    });
  }

  async #identify(exchange: Exchange): Promise<Proven | undefined> {
    const { request, address, trust } = exchange;
    const { settings, context } = this.options;
    // Nobody can have a credential for an open repository, so its writers are not rationed.
    if (!trust && settings.open) return void this.guard.refuseForeignHost(request);
    if (!trust || !request.headers.get("Authorization")) {
      return void this.guard.admitStranger(exchange);
    }
    const proven = await this.#authenticator.authenticate(request, trust, context.now())
      .catch((error) => {
        this.guard.charge(address);
        throw error;
      });
    if (proven.member) this.guard.refund(address);
    else this.guard.admitStranger(exchange);
    return proven;
  }

  #nonce(): string {
    return this.#authenticator.nonces.issue(this.options.context.now());
  }
}
