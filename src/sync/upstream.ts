/** What a verb does with the remotes that its clone syncs with. With none, each does nothing. */
import { foreseen, refusal } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import { type LogKind, logRef } from "../hub/names.ts";
import { readPolicy } from "../policy/document.ts";
import { remoteNamed } from "../transport/remote.ts";
import type { Exchange, Scope } from "./exchange.ts";
import { MAX_PREFIX_MATCHES } from "./limits.ts";
import type { Link, Replica } from "./link.ts";
import { describeProblem, Stranded } from "./report.ts";
import { enabledRemotes, enablementOf, META_REFS, SESSION_PREFIX } from "./settings.ts";

/** Sessions go only where the user sent them, or to a hub that would refuse the code without. */
export function takesSessions(repo: Repository, remote: string): boolean {
  const { sessions = false, isHub = false } = enablementOf(repo, remote) ?? {};
  return sessions || (isHub && readPolicy(repo).rules.requireProvenance);
}

/** Sends refs that a verb has just moved to each remote that takes them. */
export async function publish(replica: Replica, refs: readonly string[]): Promise<void> {
  for (const remote of enabledRemotes(replica.repo)) {
    const sent = refs.filter((ref) =>
      !ref.startsWith(SESSION_PREFIX) || takesSessions(replica.repo, remote)
    );
    if (sent.length > 0) await publishTo(replica, remote, sent);
  }
}

/**
 * A remote that is out of reach costs a warning, since the write stands and the next sync carries
 * it. One that refuses is an error.
 */
export async function publishTo(
  replica: Replica,
  remote: string,
  refs: readonly string[],
): Promise<void> {
  try {
    await exchangeRefs(await linkTo(replica, remote), refs);
  } catch (error) {
    const { kind, message, hint } = foreseen(error);
    const unsent = `recorded here, but not on ${remote}: ${message}`;
    if (kind === "refused") throw refusal(unsent, hint);
    const next = error instanceof Stranded ? hint : "`waymark hub sync` will send it";
    replica.context.warn(`${unsent}; ${next}`);
  }
}

/** Brings the logs that an id or its prefix names. True if any came. */
export async function fetchRecord(replica: Replica, kind: LogKind, id: string): Promise<boolean> {
  for (const remote of enabledRemotes(replica.repo)) {
    const matches = new Set<string>();
    const { report } = await exchangeAndWarn(await linkTo(replica, remote), {
      prefixes: [logRef(kind, id)],
      takes: (ref) => [...matches.add(ref)].indexOf(ref) < MAX_PREFIX_MATCHES,
      gives: () => false,
    });
    if ([...matches].some((ref) => report.fetched.has(ref) || report.joined.has(ref))) return true;
  }
  return false;
}

/** Brings the trust log, the rules and the logs under these prefixes up to date. */
export async function refresh(replica: Replica, prefixes: readonly string[]): Promise<void> {
  const [remote] = enabledRemotes(replica.repo);
  if (remote === undefined) return;
  await exchangeAndWarn(await linkTo(replica, remote), { prefixes, gives: () => false });
}

/** Exchanges exactly these refs, with trust and rules. Throws if one of them has a problem. */
export async function exchangeRefs(link: Link, refs: readonly string[]): Promise<Exchange> {
  const isMeant = (ref: string): boolean => refs.includes(ref) || META_REFS.includes(ref);
  const scope = { prefixes: refs, takes: isMeant, gives: isMeant };
  return await exchangeAndWarn(link, scope, refs);
}

/** Problems with the `vital` refs are errors. The rest are not this verb's affair, but are told. */
export async function exchangeAndWarn(
  link: Link,
  scope: Scope,
  vital: readonly string[] = [],
): Promise<Exchange> {
  const { exchange } = await import("./exchange.ts");
  const result = await exchange(link, scope);
  const { problems } = result.report;
  const fatal = problems.find(({ ref, kind }) => vital.includes(ref) && kind !== "rewound");
  for (const problem of problems) {
    if (problem !== fatal) link.replica.context.warn(describeProblem(problem));
  }
  if (fatal) throw result.report.errorOf(fatal);
  return result;
}

/** Loaded only here, so that a verb in a repository with no remote pays for none of it. */
export async function linkTo(replica: Replica, remote: string): Promise<Link> {
  const { openLink } = await import("./link.ts");
  return await openLink(replica, remoteNamed(replica.repo.config, remote));
}
