/**
 * Forwarding to standing remotes. There is no queue to lose: what is due is the difference between
 * the refs and each remote's ledger. It starts no program, so it can run in a worker that may not.
 */
import { messageOf } from "../../errors.ts";
import { loadSigner } from "../../ssh/signer.ts";
import { exchange } from "../exchange.ts";
import { answersAsHub, overHttp } from "../hub_client.ts";
import { identityOf } from "../identity.ts";
import { Ledger } from "../ledger.ts";
import { FIRST_RETRY_MS, MAX_NAMED_REFS, MAX_RETRY_MS } from "../limits.ts";
import { type Link, type Replica, urlOf } from "../link.ts";
import { describeProblem } from "../report.ts";
import { pendingRefs, prefixesOf, selects } from "./selection.ts";
import {
  keyPath,
  listStandingRemotes,
  readForwardState,
  type StandingRemote,
  UNTROUBLED,
  writeForwardState,
} from "./store.ts";

export interface ForwardOptions {
  /** Asks each remote now what it holds, even one that is resting or seems to lack nothing. */
  readonly thorough?: boolean;
}

/** What went wrong with a forward. */
interface Setback {
  readonly error: string;
  /** Only some refs failed, so the others should go on flowing. */
  readonly partial: boolean;
}

/**
 * Sends each standing remote what it lacks. A failure is recorded, and costs no other remote its
 * turn; `retryAt` then says when to call again. Calls for one repository must not overlap.
 */
export async function forwardPending(
  replica: Replica,
  options: ForwardOptions = {},
): Promise<{ readonly retryAt?: Date }> {
  const remotes = listStandingRemotes(replica.repo);
  const times = await Promise.all(remotes.map((remote) => attempt(replica, remote, options)));
  const soonest = Math.min(...times);
  return soonest === Infinity ? {} : { retryAt: new Date(soonest) };
}

/** Forwards to one remote, and gives the time to try again: `Infinity` if there is no need. */
async function attempt(
  replica: Replica,
  remote: StandingRemote,
  { thorough }: ForwardOptions,
): Promise<number> {
  const { repo, context } = replica;
  const before = readForwardState(repo, remote);
  const rest = Date.parse(before.restsUntil ?? "") - context.now().getTime();
  if (!thorough && rest > 0 && rest <= MAX_RETRY_MS) return Date.parse(before.restsUntil!);

  const ledger = new Ledger(repo, urlOf(repo, remote));
  const pending = pendingRefs(repo, remote, ledger.tips());
  const trustsLedger = !thorough && before.failures === 0;
  if (trustsLedger && pending.length === 0) return Infinity;

  const named = trustsLedger && pending.length <= MAX_NAMED_REFS;
  const setback = await forward(replica, remote, ledger, named ? pending : prefixesOf(remote))
    .catch((error): Setback => ({ error: messageOf(error), partial: false }));
  const now = context.now();
  if (!setback) {
    writeForwardState(repo, remote, { ...UNTROUBLED, syncedAt: now.toISOString() });
    return Infinity;
  }
  const retryAt = now.getTime() + Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** before.failures);
  writeForwardState(repo, remote, {
    ...before,
    failingSince: before.failingSince ?? now.toISOString(),
    failures: before.failures + 1,
    lastError: setback.error,
    restsUntil: setback.partial ? null : new Date(retryAt).toISOString(),
  });
  if (setback.error !== before.lastError) {
    context.warn(`could not forward to ${remote.name}: ${setback.error}`);
  }
  return retryAt;
}

/** A log that has diverged is joined here first, and the join is what is sent. */
async function forward(
  replica: Replica,
  remote: StandingRemote,
  ledger: Ledger,
  prefixes: readonly string[],
): Promise<Setback | undefined> {
  const { report: { problems } } = await exchange(await linkTo(replica, remote, ledger), {
    prefixes,
    takes: (ref, isHere) => isHere && selects(remote, ref),
    gives: (ref) => selects(remote, ref),
  });
  if (problems.length === 0) return undefined;
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : "";
  return { error: describeProblem(problems[0]) + more, partial: true };
}

async function linkTo(
  { repo, hub, context }: Replica,
  remote: StandingRemote,
  ledger: Ledger,
): Promise<Link> {
  const signer = await loadSigner(keyPath(repo, remote), context);
  const replica = { repo, hub, context, signer: () => Promise.resolve(signer), keyOnly: true };
  const fixed = { ...remote, isFixed: true };
  return {
    ...overHttp(replica, fixed, identityOf(repo)),
    replica,
    ledger,
    name: remote.name,
    url: urlOf(repo, remote),
    isHub: await answersAsHub(replica, fixed),
    isUpstream: false,
  };
}
