import { encode } from "../bytes.ts";
import { digest, SHA256 } from "../git/hash.ts";
import { isLoopback } from "../transport/url.ts";
import type { Workspace } from "../verbs/workspace.ts";
import { renderPage } from "../web/pages.tsx";
import { problemResponse } from "./problem.ts";

const FOREIGN_HOST = { status: 421, error: "these pages answer only to localhost", hint: null };
const NO_SECRET = {
  status: 403,
  error: "these pages are private",
  hint: "open the whole address that `waymark web` printed; it is new each time",
};

/** A clone's pages, for whoever knows the path that they are under. */
export interface PrivatePages {
  readonly base: string;
  answer(request: Request): Promise<Response>;
}

/**
 * Every user of a machine can reach its loopback ports, so the pages are under a secret path. A
 * cookie would not do: a browser sends one to every port of a host, another user's too.
 */
export function privatePages(name: string, workspace: Workspace): PrivatePages {
  const secret = crypto.getRandomValues(new Uint8Array(16)).toHex();
  const site = { name, base: `/${secret}`, workspace, readsPrivate: true };
  return {
    base: site.base,
    async answer(request): Promise<Response> {
      const url = URL.parse(request.url);
      // A web page could reach a loopback server by pointing its own name at it.
      if (!url || !isLoopback(url.hostname)) return problemResponse(FOREIGN_HOST, "text");
      // Comparing digests leaks nothing through timing.
      const isKnown = digestOf(url.pathname.split("/")[1]) === digestOf(secret);
      return isKnown ? await renderPage(request, site) : problemResponse(NO_SECRET, "text");
    },
  };
}

function digestOf(text: string): string {
  return digest(SHA256, encode(text)).toHex();
}
