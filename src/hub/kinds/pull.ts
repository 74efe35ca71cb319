import type { Oid } from "../../git/hash.ts";
import type { LogFacts } from "../log/fold.ts";
import { hasExpired, type Trust } from "../trust/trust.ts";

export interface Review {
  readonly id: string;
  readonly author: string;
  readonly head: Oid;
  /** The base that it was given under. */
  readonly base: string;
  readonly commit: Oid;
  readonly decision: "approve" | "reject" | "comment";
  readonly body: string;
  readonly at: string;
  dismissed: boolean;
  stale: boolean;
}

export interface Comment {
  readonly id: string;
  readonly author: string;
  readonly body: string;
  readonly at: string;
}

export interface Thread {
  readonly id: string;
  readonly commit: Oid;
  readonly path: string | null;
  readonly side: "old" | "new" | null;
  readonly line: number | null;
  readonly head: Oid | null;
  resolved: boolean;
  readonly comments: Comment[];
}

export interface Check {
  readonly name: string;
  readonly provider: string;
  readonly head: Oid;
  readonly status: "started" | "success" | "failure" | "neutral";
  readonly url: string | null;
  readonly at: string;
  readonly author: string;
}

export interface PullState {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  /** A full ref name; empty if no opening counts. */
  readonly base: string;
  readonly head: Oid | null;
  readonly state: "open" | "closed" | "merged";
  readonly mergeCommit: Oid | null;
  /** The base's tip just before the merge, where the merge says so. */
  readonly baseCommit: Oid | null;
  readonly mergedBy: string | null;
  /** Every head that was proposed, and by whom. */
  readonly proposals: readonly { readonly head: Oid; readonly by: string }[];
  /** The keys that opened it or proposed a head for it. None of them can approve it. */
  readonly openers: readonly string[];
  readonly reviews: readonly Readonly<Review>[];
  readonly threads: readonly Readonly<Thread>[];
  /** The last word on each name and head. */
  readonly checks: readonly Check[];
}

/** A pull request as its log alone says it, with no clock. */
export type FoldedPull = PullState & LogFacts;

type Kept = "id" | "title" | "state" | "base" | "head" | "author" | "openers" | "mergeCommit";

/** As much of that as listings and the door need: none of the prose but its title. */
export interface PullBrief extends Pick<FoldedPull, Kept | "tip" | "updatedAt"> {
  readonly reviews: readonly Readonly<
    Pick<Review, "author" | "decision" | "stale" | "dismissed">
  >[];
  readonly threads: readonly Readonly<Pick<Thread, "id" | "resolved">>[];
  readonly checks: readonly Pick<Check, "name" | "head" | "status" | "author">[];
}

/** What counts of a pull request at one moment. */
interface Standing<P extends PullBrief> {
  /** The reviewers whose approval of the present head and base counts. */
  readonly approvals: readonly string[];
  /** The reviewers whose latest verdict on them is `reject`. */
  readonly rejections: readonly string[];
  /** The checks of the present head that count. */
  readonly headChecks: readonly P["checks"][number][];
  readonly at: string | null;
}

/** A pull request at one moment: whole, and in brief. */
export type Pull = FoldedPull & Standing<FoldedPull>;
export type ListedPull = PullBrief & Standing<PullBrief>;

/** Whether its opening no longer counts, being redacted or signed by a compromised key. */
export function isVoid({ base }: { readonly base: string }): boolean {
  return base === "";
}

export function briefOf(pull: FoldedPull): PullBrief {
  const { id, title, state, base, head, author, openers, mergeCommit, tip, updatedAt } = pull;
  return {
    ...{ id, title, state, base, head, author, openers, mergeCommit, tip, updatedAt },
    reviews: pull.reviews.map(({ author, decision, stale, dismissed }) => (
      { author, decision, stale, dismissed }
    )),
    threads: pull.threads.map(({ id, resolved }) => ({ id, resolved })),
    checks: pull.checks.map(({ name, head, status, author }) => ({ name, head, status, author })),
  };
}

/** The pull request as it stands at that time: while it is open, an expired key's word lapses. */
export function pullAt<P extends PullBrief>(pull: P, trust: Trust, now: Date): P & Standing<P> {
  function counts({ author }: { readonly author: string }): boolean {
    const grant = trust.members.get(author)?.grants.at(-1);
    return pull.state !== "open" || (grant !== undefined && !hasExpired(grant, now.getTime()));
  }
  const verdicts = new Map<string, PullBrief["reviews"][number]>();
  for (const review of pull.reviews) {
    if (review.decision !== "comment" && !review.stale) verdicts.set(review.author, review);
  }
  const reviewersWho = (decision: string): string[] =>
    [...verdicts.values()]
      .filter((review) => review.decision === decision && !review.dismissed && counts(review))
      .map(({ author }) => author);

  return {
    ...pull,
    approvals: reviewersWho("approve").filter((reviewer) => !pull.openers.includes(reviewer)),
    rejections: reviewersWho("reject"),
    headChecks: pull.checks.filter((check) => check.head === pull.head && counts(check)),
    at: pull.updatedAt,
  };
}
