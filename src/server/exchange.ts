import type { Trust } from "../hub/trust/trust.ts";
import type { Proven } from "./authenticate.ts";
import type { Site } from "./sites.ts";

const LONGEST_LOGGED_PATH = 300;

/** What becomes known about one request as it is served. */
export interface Exchange {
  readonly request: Request;
  readonly address: string;
  site?: Site;
  trust?: Trust | null;
  proven?: Proven;
}

/**
 * A request as it is logged. Its path stays percent-encoded, so that it is one line. The query is
 * left out, and so is a credential that was pasted in the wrong place.
 */
export function describeRequest({ method, url }: Request): string {
  const path = (URL.parse(url)?.pathname ?? "-").replace(/hub1(\.|%2e)[^/]*/gi, "[credential]");
  return `${method} ${path.slice(0, LONGEST_LOGGED_PATH)}`;
}
