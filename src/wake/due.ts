import type { Oid } from "../git/hash.ts";
import type { Hub } from "../hub/hub.ts";
import type { FoldedTask } from "../hub/kinds/task.ts";
import type { Log } from "../hub/log/fold.ts";
import { HUB_PREFIX } from "../hub/names.ts";
import type { Ledger, Progress } from "./ledger.ts";
import { LEASE_HORIZON_MS } from "./limits.ts";
import { fires, LEASE_EXPIRED, type Trigger, type WakeEvent, watches } from "./rule.ts";

/** One rule to run for one event. */
export interface Job {
  readonly id: string;
  readonly trigger: Trigger;
  readonly event: WakeEvent;
}

/** What a log holds past its bookmark. */
export interface Due extends Pick<Progress, "waiting" | "lease"> {
  readonly tip: Oid;
  /** In fold order. */
  readonly jobs: readonly Job[];
  /** A sentence for each record that was stepped over. */
  readonly notices: readonly string[];
}

/** The logs that a rule watches, and that have moved or are unfinished. */
export function logsToRead(hub: Hub, ledger: Ledger, triggers: readonly Trigger[]): string[] {
  const soon = hub.context.now().getTime() + LEASE_HORIZON_MS;
  return hub.repo.refs.list(HUB_PREFIX)
    .filter(({ name, id }) => ledger.bookmark(name) !== id || ledger.isUnfinished(name, soon))
    .map(({ name }) => name)
    .filter((name) => triggers.some((trigger) => watches(trigger, name)));
}

/** Reads one log. Only what the fold accepted becomes a job. */
export async function findDue(
  hub: Hub,
  ledger: Ledger,
  triggers: readonly Trigger[],
  ref: string,
): Promise<Due | undefined> {
  const log = await hub.log(ref);
  if (log === null || log.records.length === 0) return undefined;
  const { records } = log;
  const lease = leaseOf(log, hub.context.now());

  const before = ledger.progress(ref);
  const handled = ancestry(records, before.from);
  const fresh = records.filter(({ commit }) => !handled.has(commit));
  const again = records.filter(({ commit }) => before.waiting.includes(commit));
  const unhandled = [...new Set([...again, ...fresh])];

  const events = unhandled.flatMap(({ status, type, commit }) =>
    status === "accepted" ? [{ ref, type: type!, commit }] : []
  );
  const followed = lease !== null && (before.lease !== null || unhandled.length > 0);
  if (followed && !lease.live) events.push({ ref, type: LEASE_EXPIRED, commit: lease.commit });

  const done = new Set(before.done);
  const jobs = events.flatMap((event) =>
    triggers.filter((trigger) => fires(trigger, event))
      .map((trigger) => ({ id: `${trigger.key} ${event.type} ${event.commit}`, trigger, event }))
  );
  // A record may be refused only because one before it waits, so those are looked at again too.
  const waiting = records.some(({ status }) => status === "waiting")
    ? unhandled.filter(({ status }) => status === "waiting" || status === "refused")
    : [];
  return {
    tip: records.at(-1)!.commit,
    jobs: jobs.filter(({ id }) => !done.has(id)),
    notices: fresh.filter(({ status }) => status === "unreadable" || status === "refused")
      .map(({ commit, reason }) => `${ref}: ${commit} wakes nothing: ${reason}`),
    waiting: waiting.map(({ commit }) => commit),
    lease: lease?.live ? lease.expiresAt : null,
  };
}

/** Records come parents first, so one walk backwards finds all that a commit reaches. */
function ancestry(records: Log["records"], bookmark: Oid | null): Set<Oid | null> {
  const reached = new Set([bookmark]);
  for (const { commit, parents } of records.toReversed()) {
    if (reached.has(commit)) parents.forEach((parent) => reached.add(parent));
  }
  return reached;
}

/** The claim on a task that nobody has released or closed. */
function leaseOf(log: Log, now: Date): { commit: Oid; expiresAt: string; live: boolean } | null {
  const { lease } = log.state as Partial<FoldedTask>;
  if (!lease) return null;
  const { commit } = log.records.findLast(({ status, type }) =>
    status === "accepted" && type === "task.claimed"
  )!;
  return { commit, expiresAt: lease.expiresAt, live: Date.parse(lease.expiresAt) > now.getTime() };
}
