/** The one way that logs travel: list the remote, take what it has, then give what it lacks. */
import type { Oid } from "../git/hash.ts";
import type { Survey } from "../transport/transport.ts";
import { backOff } from "./backoff.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { Report } from "./report.ts";
import { playRound } from "./round.ts";
import { prefixesOf, type Scope } from "./scope.ts";

/** How an exchange ended. */
export interface Exchange {
  readonly report: Report;
  /** The remote's refs in scope, with what was pushed. */
  readonly theirs: ReadonlyMap<string, Oid>;
}

/**
 * Brings both sides to the union of their logs. Nothing is forced or deleted on either.
 * `first` is a look at the remote that has been taken already.
 */
export async function exchange(link: Link, scope: Scope, first?: Survey): Promise<Exchange> {
  const report = new Report();
  for (let round = 1;; round++) {
    // The ledger is read first. Else what another process noted meanwhile would look like a rewind.
    link.ledger.load();
    const theirs =
      await (round === 1 && first ? first.read() : link.transport.listRefs(prefixesOf(scope)));
    await playRound(link, scope, theirs, report);
    if (report.stale.size === 0) return { report, theirs };
    if (round === MAX_ROUNDS) {
      for (const ref of report.stale) report.problem(ref, "failed", "it keeps moving", "try again");
      return { report, theirs };
    }
    report.stale.clear();
    await backOff(round);
  }
}
