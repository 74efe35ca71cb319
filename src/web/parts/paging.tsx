import type { Child } from "hono/jsx";
import { misuse } from "../../errors.ts";
import type { Page as Listing } from "../../hub/index/search.ts";
import { PAGE_SIZE } from "../limits.ts";
import { asked, here, type View } from "../site.ts";

/** Some of a long list, and the links to the rest. */
export interface Paged<T> {
  readonly items: readonly T[];
  readonly pager: Child;
}

/** The last page's worth of some names, each shown once. */
export function latest(items: readonly string[], show: (item: string) => Child): Child[] {
  return [...new Set(items)].slice(-PAGE_SIZE).map(show);
}

/** The page of a listing that the visitor asks for, as a verb is asked for it. */
export function pageAsked(view: View): { cursor: string | undefined; limit: number } {
  return { cursor: asked(view, "cursor"), limit: PAGE_SIZE };
}

/** A page that a verb gave. `name` is the query parameter that holds its cursor. */
export function paged<T>(view: View, { items, nextCursor }: Listing<T>, name = "cursor"): Paged<T> {
  const isFirst = asked(view, name) === undefined;
  const pager = (!isFirst || nextCursor !== null) && (
    <div class="pager line spread">
      {isFirst ? <span /> : <a href={here(view, { [name]: null })}>← First page</a>}
      {nextCursor !== null && (
        <a rel="next" href={here(view, { [name]: nextCursor, event: null })}>Next page →</a>
      )}
    </div>
  );
  return { items, pager };
}

/** A page of items that are at hand, from the offset that the query's `name` gives. */
export function pageOf<T>(
  view: View,
  name: string,
  all: Iterable<T>,
  size: number = PAGE_SIZE,
): Paged<T> & { readonly offset: number } {
  const cursor = asked(view, name) ?? "0";
  if (!/^\d{1,9}$/.test(cursor)) throw misuse("that is not a page", "start from the first page");
  const offset = Number(cursor);
  const items = Iterator.from(all).drop(offset).take(size + 1).toArray();
  const nextCursor = items.length > size ? String(offset + size) : null;
  return { ...paged(view, { items: items.slice(0, size), nextCursor }, name), offset };
}
