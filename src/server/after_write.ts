import type { Context } from "../context.ts";
import { messageOf } from "../errors.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { HUB_PREFIX } from "../hub/names.ts";
import { listStandingRemotes } from "../sync/standing/store.ts";
import { needsGc } from "../verbs/storage/needs_gc.ts";
import type { Peer } from "../workers.ts";
import { queuePush } from "./delivery/outbox.ts";
import type { ServerSettings } from "./settings.ts";
import type { Site } from "./sites.ts";
import type { ForHttp } from "./supervisor.ts";

/** The least time between two looks at whether a repository needs compacting. */
const GC_CHECK_MS = 10_000;

/** The wait after a gc, so that one which fails or does not help is not run again and again. */
const GC_REST_MS = 60_000;

/** Once refs have moved, the HTTP worker tells the other workers, and waits for none. */
export function afterWrite(
  { wake }: ServerSettings,
  context: Context,
  supervisor: Peer<ForHttp>,
): (site: Site, updates: readonly RefUpdate[]) => void {
  const nextGcCheck = new Map<string, number>();

  async function gcIfNeeded(site: Site): Promise<void> {
    if (performance.now() < (nextGcCheck.get(site.name) ?? 0)) return;
    nextGcCheck.set(site.name, performance.now() + GC_CHECK_MS);
    if (!needsGc(site.repo)) return;
    nextGcCheck.set(site.name, Infinity);
    await supervisor.ask("upkeep", site.name, "autoGc")
      .finally(() => nextGcCheck.set(site.name, performance.now() + GC_REST_MS));
  }

  return (site, updates) => {
    if (updates.length === 0) return;
    const { name: repository, repo, metrics } = site;
    const complain = (what: string, error: unknown): void =>
      context.warn(`${repository}: could not ${what}: ${messageOf(error)}`);
    // The write stands whatever happens here, and one step's fault must not cost the next its turn.
    const attempt = (what: string, step: () => boolean): boolean => {
      try {
        return step();
      } catch (error) {
        complain(what, error);
        return false;
      }
    };

    const refs = updates.map(({ name }) => name).filter((name) => name.startsWith(HUB_PREFIX));
    if (wake && refs.length > 0) supervisor.tell("moved", repository, refs);
    metrics.countRefUpdates(updates.length);

    const queued = attempt("queue its webhooks", () => queuePush(repo, updates, context.now()));
    if (queued || attempt("read its remotes", () => listStandingRemotes(repo).length > 0)) {
      supervisor.tell("deliver", repository);
    }
    gcIfNeeded(site).catch((error) => complain("run gc", error));
  };
}
