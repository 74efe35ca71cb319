import type { Context } from "../context.ts";
import { messageOf } from "../errors.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { HUB_PREFIX } from "../hub/names.ts";
import { listStandingRemotes } from "../sync/standing/store.ts";
import { needsGc } from "../verbs/storage/needs_gc.ts";
import { queuePush } from "./delivery/outbox.ts";
import type { FromHttp } from "./messages.ts";
import type { Site } from "./sites.ts";

/** The least time between two looks at whether a repository needs compacting. */
const GC_CHECK_MS = 10_000;

/** What the HTTP worker does once refs have moved: it tells the other workers, and waits for none. */
export function afterWrite(
  { wake, context }: { wake: boolean; context: Context },
  post: (message: FromHttp) => void,
): (site: Site, updates: readonly RefUpdate[]) => void {
  const gcCheckedAt = new Map<string, number>();

  return ({ name: repository, hub: { repo }, metrics }, updates) => {
    if (updates.length === 0) return;
    // The write stands whatever happens here, and one step's fault must not cost the next its turn.
    const attempt = (what: string, step: () => boolean): boolean => {
      try {
        return step();
      } catch (error) {
        context.warn(`${repository}: could not ${what}: ${messageOf(error)}`);
        return false;
      }
    };

    const refs = updates.map(({ name }) => name).filter((name) => name.startsWith(HUB_PREFIX));
    if (wake && refs.length > 0) post({ type: "moved", repository, refs });
    metrics.countRefUpdates(updates.length);

    const queued = attempt("queue its webhooks", () => queuePush(repo, updates, context.now()));
    if (queued || attempt("read its remotes", () => listStandingRemotes(repo).length > 0)) {
      post({ type: "deliver", repository });
    }

    if (performance.now() - (gcCheckedAt.get(repository) ?? -Infinity) < GC_CHECK_MS) return;
    gcCheckedAt.set(repository, performance.now());
    if (attempt("check its size", () => needsGc(repo))) post({ type: "gc", repository });
  };
}
