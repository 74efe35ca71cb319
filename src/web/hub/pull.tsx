import type { Child, FC } from "hono/jsx";
import type { Pull } from "../../hub/kinds/pull.ts";
import { why } from "../../verbs/provenance/why.ts";
import { type PullView, showPull } from "../../verbs/pull/read.ts";
import { Diff } from "../code/diff.tsx";
import { CommitLine } from "../code/history.tsx";
import type { DiffLine } from "../code/hunks.ts";
import { Origin } from "../code/origin.tsx";
import type { Page } from "../layout.tsx";
import { COMMITS_WITH_PROMPTS } from "../limits.ts";
import { Advice, Badge, Card, Command, Empty, Heading, Pager, Rows } from "../parts/boxes.tsx";
import { Branch, CommitLink, MemberLink } from "../parts/links.tsx";
import { isWebLink, Prose } from "../parts/prose.tsx";
import { counted, gist, When } from "../parts/words.tsx";
import { pageOf, type View } from "../site.ts";
import { SetAside } from "./ledger.tsx";
import { type Range, rangeOf } from "./pull_range.ts";
import { CHECK_TONES, STATE_TONES } from "./pulls.tsx";
import { Discussion, ThreadItem } from "./threads.tsx";

/** A pull request: what blocks it, its discussion and its diff, beside the prompts behind it. */
export async function pullPage(view: View): Promise<Page> {
  const pull = await showPull(view.workspace, view.params.id!);
  const range = rangeOf(view, pull);
  const title = gist(pull.title, 200) || "Untitled";
  return {
    title,
    body: (
      <>
        <Heading title={title} beside={range && <a href="#diff">Go to the diff</a>}>
          <Badge tone={STATE_TONES[pull.state]}>{pull.state}</Badge>
          <span>
            <MemberLink view={view} id={pull.author} /> proposes{" "}
            {pull.head && <CommitLink view={view} id={pull.head} />} for <Branch name={pull.base} />
          </span>
          <When view={view} at={pull.openedAt} />
        </Heading>
        <div class="columns">
          <div class="stack">
            {pull.description && (
              <Card>
                <div class="body">
                  <Prose text={pull.description} />
                </div>
              </Card>
            )}
            <Standing view={view} pull={pull} />
            <Discussion view={view} pull={pull} />
            {range
              ? (
                <Diff
                  view={view}
                  from={range.from}
                  to={range.to}
                  under={threadsUnder(view, pull)}
                />
              )
              : (
                <Card>
                  <Empty>
                    Its commits are not here. They come with a push or a fetch of its branch.
                  </Empty>
                </Card>
              )}
          </div>
          <div class="stack">
            {range && await commitsCard(view, range)}
            <Checks view={view} pull={pull} />
            <SetAside ledger={pull} />
          </div>
        </div>
      </>
    ),
  };
}

const Standing: FC<{ view: View; pull: PullView }> = ({ view, pull }) => {
  if (pull.state === "merged") {
    return (
      <Card>
        <p class="body">
          <MemberLink view={view} id={pull.mergedBy} /> merged this as{" "}
          {pull.mergeCommit && <CommitLink view={view} id={pull.mergeCommit} />}.
        </p>
      </Card>
    );
  }
  if (pull.blockers.length === 0) {
    return (
      <Card title={<span class="good">Ready to merge</span>}>
        <div class="body">
          <Command words={["pr", "merge", "--pr", pull.id]} />
        </div>
      </Card>
    );
  }
  return (
    <Card title={<span class="warn">What still blocks the merge</span>}>
      <Rows
        of={pull.blockers}
        row={({ reason, hint }) => (
          <>
            <p>{reason}</p>
            <Advice text={hint} />
          </>
        )}
      />
    </Card>
  );
};

async function commitsCard(view: View, { commits }: Range): Promise<Child> {
  const { items, nextCursor } = pageOf(view, "commits", commits, COMMITS_WITH_PROMPTS);
  const rows: Child[] = [];
  for (const commit of items) {
    const origin = view.readsPrivate && (
      <Origin view={view} why={await why(view.workspace, commit.id)} />
    );
    rows.push(
      <>
        <CommitLine view={view} commit={commit} />
        {origin}
      </>,
    );
  }
  return (
    <Card title="Commits, and why" beside={counted(commits.length, "commit")}>
      <Rows
        of={rows}
        empty={<Empty>Its base already has every commit.</Empty>}
        row={(row) => row}
      />
      <Pager view={view} name="commits" next={nextCursor} />
    </Card>
  );
}

const Checks: FC<{ view: View; pull: Pull }> = ({ view, pull }) => (
  <Card title="Checks">
    <Rows
      of={pull.headChecks}
      empty={<Empty>None has been reported for this head.</Empty>}
      row={({ name, status, url, author, at }) => (
        <div class="line">
          {url && isWebLink(url)
            ? <a rel="nofollow noreferrer" href={url}>{name}</a>
            : <b>{name}</b>}
          <Badge tone={CHECK_TONES[status]}>{status}</Badge>
          <span class="meta">
            by <MemberLink view={view} id={author} /> <When view={view} at={at} />
          </span>
        </div>
      )}
    />
  </Card>
);

/** Threads on the present head go under their line of the diff too. */
function threadsUnder(view: View, pull: Pull): (path: string, line: DiffLine) => Child[] {
  const current = pull.threads.filter(({ head }) => head === null || head === pull.head);
  const placed = Map.groupBy(current, ({ path, side, line }) => `${side ?? "new"} ${line} ${path}`);
  return (path, line) =>
    [`old ${line.old} ${path}`, `new ${line.new} ${path}`]
      .flatMap((place) => placed.get(place) ?? [])
      .map((thread) => (
        <div class="card body">
          <ThreadItem view={view} pull={pull} thread={thread} />
        </div>
      ));
}
