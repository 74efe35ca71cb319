import * as z from "zod/mini";
import { misuse, notFound, WaymarkError } from "../../errors.ts";
import { parseJson, parseValue } from "../../json.ts";
import { wholeBodyOf } from "../git/streams.ts";
import { JSON_BODY_TIMEOUT_MS, MAX_JSON_BODY_BYTES } from "../limits.ts";
import type { Route } from "../route.ts";
import type { Visit } from "../visit.ts";

/** A value as verbs return it. */
export type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;

interface JsonRoute<Query, Body, Answer>
  extends Pick<Route, "name" | "method" | "path" | "access" | "summary"> {
  readonly query?: z.ZodMiniObject & z.ZodMiniType<Query>;
  readonly body?: z.ZodMiniType<Body>;
  /** The compiler holds `run` to it, so the OpenAPI document cannot promise what is not sent. */
  readonly answer: z.ZodMiniType<Answer>;
  run(
    visit: Visit,
    input: { query: Query; body: Body },
  ): NoInfer<Frozen<Answer> | Promise<Frozen<Answer>>>;
}

/**
 * A route that parses its query and body with their schemas, and answers with JSON. Where
 * there is no genesis, there is nothing under `/hub`.
 */
export function jsonRoute<Query, Body, Answer>(route: JsonRoute<Query, Body, Answer>): Route {
  const { run, ...described } = route;
  // A misspelt filter must not read as no filter.
  const query = route.query && z.strictObject(route.query.shape);
  async function handle(request: Request, visit: Visit): Promise<Response> {
    const bytes = route.body && await readBody(request, visit);
    const parameters = Object.fromEntries(new URL(request.url).searchParams);
    const input = asClientError(() => ({
      query: (query && parseValue(query, parameters, "the query")) as Query,
      body: (bytes && parseJson(route.body!, bytes, "the body")) as Body,
    }));
    if (route.path.startsWith("/hub/") && await visit.hub.trust() === null) {
      throw notFound("this repository has no hub identity", "run `waymark hub init` on the server");
    }
    return Response.json(await run(visit, input));
  }
  return { ...described, errors: "json", handle };
}

/** A small body, checked against the envelope if the request came in one. */
export async function readBody(request: Request, visit: Visit): Promise<Uint8Array> {
  const bounds = { maxBytes: MAX_JSON_BODY_BYTES, stallMs: JSON_BODY_TIMEOUT_MS };
  const body = await wholeBodyOf(request, { what: "a JSON body", ...bounds });
  visit.checkBody(body);
  return body;
}

/** Runs a parser of what the client sent, whose mistakes are then the client's. */
export function asClientError<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof WaymarkError
      ? misuse(error.message, error.hint ?? "see /openapi.json")
      : error;
  }
}
