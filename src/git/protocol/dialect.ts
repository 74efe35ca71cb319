/** What Waymark's own client and server add to git's protocol. */
import { VERSION } from "../../version.ts";

/** How Waymark names itself, to HTTP and to git's protocol. */
export const AGENT = `waymark/${VERSION}`;

/** A hub marks each listing of refs, and leaves out one whose mark the request names. */
export const MARK_HEADER = "Waymark-Mark";

/** Whether a client that gave these capabilities is Waymark's own. */
export function isWaymark(capabilities: readonly string[]): boolean {
  return capabilities.some((capability) => capability.startsWith("agent=waymark/"));
}
