/** The one way that logs travel: list the remote, take what it has, then give what it lacks. */
import type { Oid } from "../git/hash.ts";
import type { Ref } from "../git/refs/store.ts";
import { GENESIS_REF, parseLogRef, TRUST_REF } from "../hub/names.ts";
import { POLICY_REF } from "../policy/document.ts";
import { pauseBefore } from "./batches.ts";
import { checkIdentity } from "./identity.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { Report } from "./report.ts";
import { META_PREFIX, META_REFS } from "./settings.ts";

/** Which refs to exchange, beside the identity, the trust log and the rules. */
export interface Scope {
  readonly prefixes: readonly string[];
  /** Whether to bring a log that differs. By default, every one. */
  takes?(ref: string, isHere: boolean): boolean;
  /** Whether to send a ref that the remote lacks. By default, every one. */
  gives?(ref: string): boolean;
}

/** How an exchange ended. */
export interface Exchange {
  readonly report: Report;
  /** The remote's refs in scope, with what was pushed. */
  readonly theirs: ReadonlyMap<string, Oid>;
}

/** Brings both sides to the union of their logs. Nothing is forced or deleted on either. */
export async function exchange(link: Link, scope: Scope): Promise<Exchange> {
  const report = new Report();
  for (let round = 1;; round++) {
    const theirs = await exchangeOnce(link, scope, report);
    if (report.stale.size === 0) return { report, theirs };
    if (round === MAX_ROUNDS) {
      for (const ref of report.stale) report.problem(ref, "failed", "it keeps moving", "try again");
      return { report, theirs };
    }
    report.stale.clear();
    await pauseBefore(round);
  }
}

/** With nothing new this costs two listings, and loads neither the door nor the pack code. */
async function exchangeOnce(link: Link, scope: Scope, report: Report): Promise<Map<string, Oid>> {
  const { takes = () => true, gives = () => true } = scope;
  const prefixes = [...new Set([META_PREFIX, ...scope.prefixes])];
  const theirs = await link.transport.listRefs(prefixes);
  await checkIdentity(link, theirs.get(GENESIS_REF));
  const ours = new Map<string, Oid>();
  for (const prefix of prefixes) {
    for (const { name, id } of link.replica.repo.refs.list(prefix)) ours.set(name, id);
  }

  const wanted = differences(theirs, ours).filter(({ name }) =>
    META_REFS.includes(name) || (parseLogRef(name) !== null && takes(name, ours.has(name)))
  );
  const changed = differences(theirs, link.ledger.tips).filter(({ name }) => ours.has(name));
  if (wanted.length > 0) {
    const { take } = await import("./take.ts");
    for (const { name, id } of await take(link, wanted, report)) ours.set(name, id);
  }
  await purgeAgain(link, [...changed, ...wanted.filter(({ name }) => report.joined.has(name))]);
  await noteRewinds(link, theirs, report);
  const gone = link.ledger.tips.keys().filter((ref) =>
    !theirs.has(ref) && prefixes.some((prefix) => ref.startsWith(prefix))
  );
  link.ledger.note([...theirs, ...gone.map((ref) => [ref, null] as const)]);

  const offered = differences(ours, theirs).filter(({ name }) =>
    (META_REFS.includes(name) || !name.startsWith(META_PREFIX)) && gives(name)
  );
  if (offered.length > 0) {
    const { give } = await import("./give.ts");
    for (const { name, id } of await give(link, offered, theirs, report)) theirs.set(name, id);
  }
  return theirs;
}

/** The refs of one side that the other lacks, or has elsewhere. */
function differences(side: ReadonlyMap<string, Oid>, other: ReadonlyMap<string, Oid>): Ref[] {
  const found: Ref[] = [];
  for (const [name, id] of side) if (other.get(name) !== id) found.push({ name, id });
  return found;
}

/**
 * The door deletes what a new tombstone names. But a plain remote may send an old redacted blob
 * along again, and a sync that was killed after moving a ref has not yet noted it in the ledger.
 */
async function purgeAgain({ replica }: Link, refs: readonly Ref[]): Promise<void> {
  const logs = [...new Set(refs.map(({ name }) => name))].filter(parseLogRef);
  if (logs.length === 0) return;
  const { purgeRedacted } = await import("../hub/purge.ts");
  await purgeRedacted(replica.hub, logs);
}

/** Dropping a revocation, or stricter rules, is how a remote with no door would cheat. */
async function noteRewinds(link: Link, theirs: Map<string, Oid>, report: Report): Promise<void> {
  for (const ref of [TRUST_REF, POLICY_REF]) {
    const [seen, now] = [link.ledger.tips.get(ref), theirs.get(ref)];
    if (seen === undefined || seen === now || !link.replica.repo.objects.has(seen)) continue;
    const { contains } = await import("./ancestry.ts");
    if (now !== undefined && contains(link.replica.repo, now, seen)) continue;
    report.problem(
      ref,
      "rewound",
      `${link.name} has rewound ${ref}: it no longer holds ${seen}; nothing was dropped here`,
      `find out who can write to ${link.name}, or whether it was restored from a backup`,
    );
  }
}
