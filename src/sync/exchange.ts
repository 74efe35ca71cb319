/** The one way that logs travel: list the remote, take what it has, then give what it lacks. */
import type { Oid } from "../git/hash.ts";
import { markOfRefs } from "../transport/marks.ts";
import type { Survey } from "../transport/transport.ts";
import { pauseBefore } from "./batches.ts";
import { pinnedIdentity } from "./known_repos.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { Report } from "./report.ts";
import { prefixesOf, type Scope } from "./scope.ts";

/** How an exchange ended. */
export interface Exchange {
  readonly report: Report;
  /** The remote's refs in scope, with what was pushed. */
  readonly theirs: ReadonlyMap<string, Oid>;
}

/** Brings both sides to the union of their logs. Nothing is forced or deleted on either. */
export async function exchange(link: Link, scope: Scope): Promise<Exchange> {
  return await exchangeFrom(link, scope, await look(link, scope));
}

/**
 * As `exchange`, but it stops at once if both sides look as they did when one last found nothing to
 * do. `terms` must differ whenever the scope would choose otherwise among the same refs.
 */
export async function exchangeIfMoved(link: Link, scope: Scope, terms: string): Promise<Report> {
  const { repo, context } = link.replica;
  const ownMark = markOfRefs(repo, prefixesOf(scope));
  const survey = await look(link, scope);
  const marks = [ownMark, survey.mark, terms, pinnedIdentity(context, link.url) ?? null];
  const mark = marks.includes(null) ? null : JSON.stringify([scope.prefixes, ...marks]);
  if (mark !== null && link.ledger.restedAt(mark)) return new Report();

  const { report } = await exchangeFrom(link, scope, survey);
  if (mark !== null && report.isEmpty) link.ledger.restAt(mark);
  return report;
}

/** The ledger is read first. Else what another process noted meanwhile would look like a rewind. */
function look({ ledger, transport }: Link, scope: Scope): Promise<Survey> {
  ledger.load();
  return transport.survey(prefixesOf(scope));
}

async function exchangeFrom(link: Link, scope: Scope, first: Survey): Promise<Exchange> {
  const { playRound } = await import("./round.ts");
  const report = new Report();
  for (let round = 1;; round++) {
    const theirs = await (round === 1 ? first : await look(link, scope)).read();
    await playRound(link, scope, theirs, report);
    if (report.stale.size === 0) return { report, theirs };
    if (round === MAX_ROUNDS) {
      for (const ref of report.stale) report.problem(ref, "failed", "it keeps moving", "try again");
      return { report, theirs };
    }
    report.stale.clear();
    await pauseBefore(round);
  }
}
