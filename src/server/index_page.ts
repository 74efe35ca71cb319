import { ANONYMOUS } from "../policy/caller.ts";
import { readAccess } from "../policy/read.ts";
import { locateAll } from "./names.ts";
import type { Sites } from "./sites.ts";

/** Listing opens every repository, so strangers cannot make it happen more often than this. */
const REUSED_MS = 10_000;

/** The handler of `GET /`. It names only the repositories that anyone may read. */
export function indexPage(root: string, sites: Sites): () => Promise<Response> {
  let listed: { names: Promise<string[]>; at: number } | undefined;
  return async () => {
    if (listed === undefined || performance.now() - listed.at > REUSED_MS) {
      listed = { names: publicNames(root, sites), at: performance.now() };
    }
    const { renderIndex } = await import("../web/pages.tsx");
    return renderIndex(await listed.names);
  };
}

async function publicNames(root: string, sites: Sites): Promise<string[]> {
  const names: string[] = [];
  for (const { name } of locateAll(root)) {
    try {
      using site = sites.open(name);
      if (site && (await readAccess(site.hub, ANONYMOUS)).repo) names.push(name);
    } catch {
      // A repository that cannot be read is not known to be public. Its own routes say why.
    }
  }
  return names;
}
