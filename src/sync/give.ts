/** The sending half of an exchange. */
import type { Oid } from "../git/hash.ts";
import type { Ref, RefUpdate } from "../git/refs/store.ts";
import { HUB_PREFIX, POLICY_REF, TRUST_PREFIX } from "../hub/names.ts";
import type { PushResult } from "../transport/transport.ts";
import { contains } from "./ancestry.ts";
import { batches } from "./batches.ts";
import type { Link } from "./link.ts";
import type { Report } from "./report.ts";
import { strandingOf } from "./stranded.ts";

/** Pushes those of our refs that only add to what the remote has. Gives the ones it took. */
export async function give(
  link: Link,
  offered: readonly Ref[],
  theirs: ReadonlyMap<string, Oid>,
  report: Report,
): Promise<Ref[]> {
  const updates = offered
    .map(({ name, id }) => ({ name, from: theirs.get(name) ?? null, to: id }))
    .filter((update) => isSendable(link, update, report));
  const stages = Map.groupBy(updates, (update) => stageOf(link, update));
  const taken: Ref[] = [];
  for (const [, stage] of [...stages].sort(([a], [b]) => a - b)) {
    for (const batch of batches(stage)) {
      for (const result of await push(link, batch)) {
        const { update: { name, to }, status, reason } = result;
        if (status === "ok") taken.push({ name, id: to! });
        else if (status === "stale") report.stale.add(name);
        else report.problem(name, "refused", `${link.name} refused ${name}: ${reason}`);
      }
    }
    // What comes later rests on what came before, so it waits for the next round.
    if (report.stale.size > 0) break;
  }
  for (const { name } of taken) report.pushed.add(name);
  return taken;
}

/** Pushes, and notes in the ledger what the remote took. */
export async function push(
  link: Link,
  updates: readonly RefUpdate[],
  atomic = false,
): Promise<PushResult[]> {
  const results = await link.transport.push(updates, { atomic, fromHook: link.fromHook });
  const applied = results.filter(({ status }) => status === "ok");
  link.ledger.note(applied.map(({ update }) => [update.name, update.to]));
  return results;
}

/**
 * Trust, then the rules, then logs, then the code that they vouch for. A hub that has no rules yet
 * gets them last, or it would judge by them a history that was written before them.
 */
function stageOf({ isHub }: Link, { name, from }: RefUpdate): number {
  if (name.startsWith(TRUST_PREFIX)) return 0;
  if (name === POLICY_REF) return isHub && from === null ? 3 : 0;
  return name.startsWith(HUB_PREFIX) ? 1 : 2;
}

function isSendable(link: Link, update: RefUpdate & { to: Oid }, report: Report): boolean {
  const { repo } = link.replica;
  const { name, from, to } = update;
  if (report.stale.has(name)) return false;
  if (from !== null && !contains(repo, to, from)) {
    if (contains(repo, from, to)) return false;
    const reason = `${name} has commits on ${link.name} that it lacks here, and is never forced`;
    report.problem(name, "diverged", reason, "merge the two and push the result");
    return false;
  }
  const stranding = strandingOf(link, update);
  if (stranding) report.fail(name, stranding);
  return !stranding;
}
