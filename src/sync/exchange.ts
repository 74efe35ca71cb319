/** The one way that logs travel: list the remote, take what it has, then give what it lacks. */
import type { Oid } from "../git/hash.ts";
import type { Ref } from "../git/refs/store.ts";
import { GENESIS_REF, parseLogRef, POLICY_REF, TRUST_REF } from "../hub/names.ts";
import { tipsUnder } from "../transport/answers.ts";
import type { Survey } from "../transport/transport.ts";
import { contains } from "./ancestry.ts";
import { backOff } from "./backoff.ts";
import { give } from "./give.ts";
import { checkIdentity } from "./identity.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { Report } from "./report.ts";
import { META_PREFIX, META_REFS } from "./settings.ts";

type Tips = ReadonlyMap<string, Oid>;

/** Which refs to exchange, beside the identity, the trust log and the rules. */
export interface Scope {
  readonly prefixes: readonly string[];
  /** Whether to bring a log that differs. By default, every one. */
  takes?(ref: string, isHere: boolean): boolean;
  /** Whether to send a ref, given where the remote has it. By default, every one. */
  gives?(ref: string, theirs: Oid | undefined): boolean;
}

/** How an exchange ended. */
export interface Exchange {
  readonly report: Report;
  /** The remote's refs in scope, with what was pushed. */
  readonly theirs: Tips;
}

/**
 * Brings both sides to the union of their logs. Nothing is forced or deleted on either.
 * `first` is a look at the remote that has been taken already.
 */
export async function exchange(link: Link, scope: Scope, first?: Survey): Promise<Exchange> {
  const prefixes = [...new Set([META_PREFIX, ...scope.prefixes])];
  const report = new Report();
  for (let round = 1;; round++) {
    // The ledger is read first. Else what another process noted meanwhile would look like a rewind.
    link.ledger.load();
    const theirs = await (round === 1 && first ? first.read() : link.transport.listRefs(prefixes));
    await playRound(link, { ...scope, prefixes }, theirs, report);
    if (report.stale.size === 0) return { report, theirs };
    if (round === MAX_ROUNDS) {
      for (const ref of report.stale) report.problem(ref, "failed", "it keeps moving", "try again");
      return { report, theirs };
    }
    report.stale.clear();
    await backOff(round);
  }
}

/** With nothing new, this loads neither the door nor the pack code. Updates `theirs` as it pushes. */
async function playRound(
  link: Link,
  scope: Scope,
  theirs: Map<string, Oid>,
  report: Report,
): Promise<void> {
  const { takes = () => true, gives = () => true } = scope;
  await checkIdentity(link, theirs.get(GENESIS_REF));
  const ours = tipsUnder(link.replica.repo, scope.prefixes);

  const wanted = differences(theirs, ours).filter(({ name }) =>
    META_REFS.includes(name) || (parseLogRef(name) !== null && takes(name, ours.has(name)))
  );
  const taken = wanted.length > 0
    ? await (await import("./take.ts")).take(link, wanted, ours, report)
    : [];
  const brought = new Set(taken.map(({ name }) => name).filter((name) => !ours.has(name)));
  for (const { name, id } of taken) ours.set(name, id);

  const seen = link.ledger.tips(scope.prefixes);
  const amended = [...taken, ...differences(theirs, seen)]
    .filter(({ name }) => ours.has(name) && !brought.has(name));
  await purgeAgain(link, amended);
  noteRewinds(link, seen, theirs, report);
  updateLedger(link, seen, theirs, brought);

  const offered = differences(ours, theirs).filter(({ name }) =>
    (META_REFS.includes(name) || !name.startsWith(META_PREFIX)) && gives(name, theirs.get(name))
  );
  if (offered.length > 0) {
    for (const { name, id } of await give(link, offered, theirs, report)) theirs.set(name, id);
  }
}

/** The refs of one side that the other lacks, or has elsewhere. */
function differences(side: Tips, other: Tips): Ref[] {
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
function noteRewinds(link: Link, before: Tips, theirs: Tips, report: Report): void {
  for (const ref of [TRUST_REF, POLICY_REF]) {
    const [seen, now] = [before.get(ref), theirs.get(ref)];
    if (seen === undefined || seen === now || !link.replica.repo.objects.has(seen)) continue;
    if (now !== undefined && contains(link.replica.repo, now, seen)) continue;
    report.problem(
      ref,
      "rewound",
      `${link.name} has rewound ${ref}: it no longer holds ${seen}; nothing was dropped here`,
      `find out who can write to ${link.name}, or whether it was restored from a backup`,
    );
  }
}

function updateLedger({ ledger }: Link, before: Tips, theirs: Tips, brought: Set<string>): void {
  const names = new Set([...before.keys(), ...theirs.keys()]);
  const changed = [...names].filter((name) => before.get(name) !== theirs.get(name));
  const entry = (name: string): [string, Oid | null] => [name, theirs.get(name) ?? null];
  ledger.note(changed.filter((name) => !brought.has(name)).map(entry));
  ledger.note([...brought].map(entry), true);
}
