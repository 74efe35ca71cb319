import * as z from "zod/mini";
import { misuse } from "../../errors.ts";
import type { Page } from "../../hub/index/search.ts";
import { type LogKind, logRef } from "../../hub/names.ts";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from "../limits.ts";
import type { Route } from "../route.ts";
import type { Visit } from "../visit.ts";
import { type Frozen, jsonRoute } from "./json_route.ts";

/** The query of every listing. */
export const paging = {
  cursor: z.optional(z.string()),
  limit: z.prefault(
    z.coerce.number().check(
      z.multipleOf(1, "expected a whole number"),
      z.minimum(1),
      z.maximum(MAX_PAGE_SIZE),
    ),
    DEFAULT_PAGE_SIZE,
  ),
  order: z.optional(z.enum(["oldest", "newest"])),
};

interface ListingRoute<Query, Item> extends Pick<Route, "name" | "path" | "access" | "summary"> {
  /** The kind of log whose ids are its cursors. */
  readonly kind?: LogKind;
  readonly query: z.ZodMiniObject & z.ZodMiniType<Query>;
  readonly item: z.ZodMiniType<Item>;
  list(visit: Visit, query: NoInfer<Query>): Promise<Page<NoInfer<Frozen<Item>>>>;
}

/** A route that answers with one page of a listing. */
export function listingRoute<Query extends { readonly cursor?: string }, Item>(
  { kind, item, list, ...route }: ListingRoute<Query, Item>,
): Route {
  return jsonRoute({
    ...route,
    method: "GET",
    answer: z.object({
      items: z.array(item as z.ZodMiniType),
      next_cursor: z.nullable(z.string()),
      has_more: z.boolean(),
    }),
    async run(visit, { query }) {
      // A cursor that no page gave must not read as the end of the list.
      if (kind && query.cursor && !visit.repo.refs.get(logRef(kind, query.cursor))) {
        throw misuse(
          "the query: cursor is not of this listing",
          "give the last page's next_cursor",
        );
      }
      const { items, nextCursor } = await list(visit, query);
      return { items, next_cursor: nextCursor, has_more: nextCursor !== null };
    },
  });
}
