import * as z from "zod/mini";
import { misuse, WaymarkError } from "../../errors.ts";
import type { Page } from "../../hub/index/search.ts";
import { parseJson, parseValue } from "../../json.ts";
import { wholeBodyOf } from "../git/streams.ts";
import {
  DEFAULT_PAGE_SIZE,
  JSON_BODY_TIMEOUT_MS,
  MAX_JSON_BODY_BYTES,
  MAX_PAGE_SIZE,
} from "../limits.ts";
import type { Route } from "../route.ts";
import type { Visit } from "../visit.ts";

/** A value as verbs return it. */
type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;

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

/** A route that parses its query and body with their schemas, and answers with JSON. */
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
    return Response.json(await run(visit, input));
  }
  return { ...described, errors: "json", handle };
}

/** The query of every listing. */
export const paging = {
  cursor: z.optional(z.string()),
  limit: z.prefault(
    z.coerce.number().check(z.multipleOf(1), z.minimum(1), z.maximum(MAX_PAGE_SIZE)),
    DEFAULT_PAGE_SIZE,
  ),
  order: z.optional(z.enum(["oldest", "newest"])),
};

interface WirePage<Item> {
  items: Item[];
  next_cursor: string | null;
  has_more: boolean;
}

/** The schema of a page of these. */
export function pageOf<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<WirePage<Item>> {
  return z.object({
    items: z.array(item),
    next_cursor: z.nullable(z.string()),
    has_more: z.boolean(),
  });
}

/** A page as the API spells it. */
export function wirePage<Item>({ items, nextCursor }: Page<Item>): WirePage<Item> {
  return { items: [...items], next_cursor: nextCursor, has_more: nextCursor !== null };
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
