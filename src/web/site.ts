import type { Trust } from "../hub/trust/trust.ts";
import type { Workspace } from "../verbs/workspace.ts";

/** One repository's pages, as one visitor may see them. */
export interface Site {
  readonly name: string;
  /** What every path starts with: `/project` on a hub, and a secret under `waymark web`. */
  readonly base: string;
  readonly workspace: Workspace;
  /** Whether the visitor may read sessions, Points and memory. */
  readonly readsPrivate: boolean;
}

/** What a page is drawn from. */
export interface View extends Site {
  readonly url: URL;
  /** The values of the route's `:parameters`. */
  readonly params: Readonly<Record<string, string | undefined>>;
  /** `null` in a repository with no hub. */
  readonly trust: Trust | null;
  readonly now: Date;
}

/** The path of one of the site's pages. Each part is escaped, so that no id can lead elsewhere. */
export function pathTo({ base }: Site, ...parts: readonly string[]): string {
  return `${base}/${parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/")}`;
}

/** A path with a query. A value that is absent is left out. */
export function withQuery(
  path: string,
  query: Readonly<Record<string, string | number | null | undefined>>,
): string {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return search.size > 0 ? `${path}?${search}` : path;
}

/** This page, with some of its query changed. */
export function here({ url }: View, changes: Parameters<typeof withQuery>[1]): string {
  return withQuery(url.pathname, { ...Object.fromEntries(url.searchParams), ...changes });
}

/** A value of the query, if it was given. */
export function asked({ url }: View, name: string): string | undefined {
  return url.searchParams.get(name) || undefined;
}

/** One of `choices` from the query; the first if it names none of them. */
export function chosen<T extends string>(view: View, name: string, choices: readonly T[]): T {
  return choices.find((choice) => choice === asked(view, name)) ?? choices[0];
}
