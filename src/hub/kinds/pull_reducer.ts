import type { Founding, Kind, Reducer, Step } from "../log/kind.ts";
import type { Check, PullState, Review, Thread } from "./pull.ts";
import { type PullEvent, pullEventNeeds, pullEvents } from "./pull_events.ts";

type StepOf<Type extends PullEvent["type"]> = Step<Extract<PullEvent, { type: Type }>>;

interface Progress {
  readonly author: string | null;
  readonly openers: Set<string>;
  readonly openings: StepOf<"pr.opened">[];
  readonly proposals: StepOf<"pr.opened" | "pr.updated">[];
  readonly reviews: Review[];
  readonly threads: Thread[];
  readonly checks: Map<string, Check>;
  closed: boolean;
  merge: StepOf<"pr.merged"> | null;
}

/** A proposed change, with its reviews, threads and checks. */
export const pullKind: Kind<PullEvent, PullState> = {
  name: "pr",
  events: pullEvents,
  opening: "pr.opened",
  needs: pullEventNeeds,
  reducer,
};

function reducer({ id, author, founders }: Founding): Reducer<PullEvent, PullState> {
  const pull: Progress = {
    author,
    openers: new Set(founders),
    openings: [],
    proposals: [],
    reviews: [],
    threads: [],
    checks: new Map(),
    closed: false,
    merge: null,
  };
  return { apply: (step) => apply(pull, step), finish: () => finish(id, pull) };
}

function apply(pull: Progress, step: Step<PullEvent>): string | void {
  const { event } = step;
  switch (event.type) {
    case "review.submitted":
      return review(pull, { ...step, event });
    case "review.dismissed":
      return dismiss(pull, { ...step, event });
    case "comment.created":
    case "comment.replied":
    case "comment.resolved":
    case "comment.reopened":
      return comment(pull, { ...step, event });
    case "check.started":
    case "check.completed":
      return check(pull, { ...step, event });
    default:
      return steer(pull, step);
  }
}

function steer(pull: Progress, step: Step<PullEvent>): string | void {
  const { event, signer } = step;
  if (pull.merge) return "the pull request is merged, which is final";
  if (step.isRoot) {
    if (!step.holds("hub.create-pr")) return `${signer} lacks hub.create-pr`;
  } else if (signer !== pull.author && !step.holds("hub.merge")) {
    return `${signer} lacks hub.merge, which changing another's pull request costs`;
  }
  if (event.type === "pr.opened") pull.openings.push({ ...step, event });
  if (event.type === "pr.opened" || event.type === "pr.updated") {
    pull.proposals.push({ ...step, event });
    pull.openers.add(signer);
  } else if (event.type === "pr.merged") {
    const proposed = pull.proposals.some((proposal) => proposal.event.head === event.head);
    if (!proposed) return "it merges a head that was never proposed";
    pull.merge = { ...step, event };
  } else {
    pull.closed = event.type === "pr.closed";
  }
}

function review(pull: Progress, step: StepOf<"review.submitted">): string | void {
  const { event: { head, decision, body }, id, signer: author, commit, at } = step;
  if (decision === "approve" && pull.openers.has(author)) {
    return "whoever opened a pull request or proposed a head for it cannot approve it";
  }
  const seen = pull.openings.filter((opening) => step.follows(opening.commit));
  const base = latest(seen)?.event.base ?? "";
  const verdict = { decision, body, at, dismissed: false, stale: false };
  pull.reviews.push({ id, author, head, base, commit, ...verdict });
}

function dismiss(pull: Progress, step: StepOf<"review.dismissed">): string | void {
  const named = pull.reviews.filter(({ id }) => id === step.event.review);
  if (named.length === 0) return "it names no review of this pull request";
  const allowed = named.filter(({ author }) => author === step.signer || step.holds("hub.approve"));
  if (allowed.length === 0) {
    return `${step.signer} lacks hub.approve, which dismissing another's review costs`;
  }
  for (const review of allowed) review.dismissed = true;
}

function comment(
  pull: Progress,
  step: StepOf<PullEvent["type"] & `comment.${string}`>,
): string | void {
  const { event, id, signer: author, commit, at } = step;
  if (event.type === "comment.created") {
    const { path, side, line, head, body } = event;
    const comments = [{ id, author, body, at }];
    pull.threads.push({ id, commit, path, side, line, head, resolved: false, comments });
    return;
  }
  const named = pull.threads.filter((thread) => thread.id === event.thread);
  if (named.length === 0) return "it names no thread of this pull request";
  if (event.type === "comment.replied") {
    named[0].comments.push({ id, author, body: event.body, at });
    return;
  }
  const allowed = named.filter(({ comments }) =>
    comments[0].author === author || pull.author === author || step.holds("hub.review")
  );
  if (allowed.length === 0) {
    return `${author} lacks hub.review, which settling another's thread costs`;
  }
  for (const thread of allowed) thread.resolved = event.type === "comment.resolved";
}

function check({ checks }: Progress, step: StepOf<"check.started" | "check.completed">): void {
  const { event, signer: author, at } = step;
  const { name, provider, head } = event;
  const key = `${head} ${name}`;
  if (event.type === "check.completed") {
    checks.set(key, { name, provider, head, status: event.status, url: event.url, at, author });
  } else if ((checks.get(key)?.status ?? "started") === "started") {
    checks.set(key, { name, provider, head, status: "started", url: null, at, author });
  }
}

/** Of steps in fold order, the one that no other follows; among several, the greatest event id. */
function latest<T extends Step<unknown>>(steps: readonly T[]): T | undefined {
  let heads: T[] = [];
  for (const step of steps) heads = [...heads.filter(({ commit }) => !step.follows(commit)), step];
  return heads.length === 0 ? undefined : heads.reduce((a, b) => b.id > a.id ? b : a);
}

function finish(id: string, pull: Progress): PullState {
  const { merge } = pull;
  const { title = "", description = "", base = "" } = latest(pull.openings)?.event ?? {};
  const head = (merge ?? latest(pull.proposals))?.event.head ?? null;
  for (const review of pull.reviews) review.stale = review.head !== head || review.base !== base;
  const unmerged = pull.closed ? "closed" : "open";
  return {
    id,
    title,
    description,
    base,
    head,
    state: merge ? "merged" : unmerged,
    mergeCommit: merge?.event.mergeCommit ?? null,
    baseCommit: merge?.event.baseCommit ?? null,
    mergedBy: merge?.signer ?? null,
    proposals: pull.proposals.map(({ event, signer }) => ({ head: event.head, by: signer })),
    openers: [...pull.openers],
    reviews: pull.reviews,
    threads: pull.threads,
    checks: [...pull.checks.values()],
  };
}
