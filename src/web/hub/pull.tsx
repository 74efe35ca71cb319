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
import { Advice, Badge, Card, Command, Empty, List, Notice, Panel } from "../parts/boxes.tsx";
import { Branch, CommitLink, MemberLink } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { isWebLink, Prose } from "../parts/prose.tsx";
import { counted, titled, When } from "../parts/words.tsx";
import type { View } from "../site.ts";
import { SetAside } from "./ledger.tsx";
import { type Range, rangeOf } from "./pull_range.ts";
import { CHECK_TONES, STATE_TONES } from "./pulls.tsx";
import { Discussion, ThreadItem } from "./threads.tsx";

/** A pull request: what blocks it, its discussion and its diff, beside the prompts behind it. */
export async function pullPage(view: View): Promise<Page> {
  const pull = await showPull(view.workspace, view.workspace.hub.resolveId("pr", view.params.id!));
  const range = rangeOf(view, pull);
  return {
    title: titled(pull.title, 200),
    beside: range && <a href="#diff">Go to the diff</a>,
    meta: [
      <Badge tone={STATE_TONES[pull.state]}>{pull.state}</Badge>,
      <span>
        <MemberLink view={view} id={pull.author} /> proposes{" "}
        {pull.head && <CommitLink view={view} id={pull.head} />} for <Branch name={pull.base} />
      </span>,
      <When view={view} at={pull.openedAt} />,
    ],
    body: [
      pull.description && (
        <Panel>
          <Prose text={pull.description} />
        </Panel>
      ),
      <Standing view={view} pull={pull} />,
      <Discussion view={view} pull={pull} />,
      range
        ? <Diff view={view} from={range.from} to={range.to} under={threadsUnder(view, pull)} />
        : (
          <Notice>
            Its commits are not here. They come with a push or a fetch of its branch.
          </Notice>
        ),
    ],
    aside: [
      range && await commitsCard(view, range),
      <Checks view={view} pull={pull} />,
      <SetAside ledger={pull} />,
    ],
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
      <Panel title={<span class="good">Ready to merge</span>}>
        <Command words={["pr", "merge", "--pr", pull.id]} />
      </Panel>
    );
  }
  return (
    <List
      title={<span class="warn">What still blocks the merge</span>}
      items={pull.blockers}
      row={({ reason, hint }) => (
        <>
          <p>{reason}</p>
          <Advice text={hint} />
        </>
      )}
    />
  );
};

async function commitsCard(view: View, { commits }: Range): Promise<Child> {
  const page = pageOf(view, "commits", commits, COMMITS_WITH_PROMPTS);
  const origins = new Map<string, Child>();
  for (const { id } of view.readsPrivate ? page.items : []) {
    origins.set(id, <Origin view={view} why={await why(view.workspace, id)} />);
  }
  return (
    <List
      title="Commits, and why"
      beside={counted(commits.length, "commit")}
      {...page}
      empty={<Empty>Its base already has every commit.</Empty>}
      row={(commit) => [<CommitLine view={view} commit={commit} />, origins.get(commit.id)]}
    />
  );
}

const Checks: FC<{ view: View; pull: Pull }> = ({ view, pull }) => (
  <List
    title="Checks"
    items={pull.headChecks}
    empty={<Empty>None has been reported for this head.</Empty>}
    row={({ name, status, url, author, at }) => (
      <div class="line">
        {url && isWebLink(url) ? <a rel="nofollow noreferrer" href={url}>{name}</a> : <b>{name}</b>}
        <Badge tone={CHECK_TONES[status]}>{status}</Badge>
        <span class="meta">
          by <MemberLink view={view} id={author} /> <When view={view} at={at} />
        </span>
      </div>
    )}
  />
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
