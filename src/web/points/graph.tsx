import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import { type LogEntry, logPoints } from "../../verbs/point/log.ts";
import { searchPoints } from "../../verbs/point/search.ts";
import { subjectIfHere } from "../code/visible.ts";
import type { Page } from "../layout.tsx";
import { POINTS_A_SEARCH } from "../limits.ts";
import { Badge, Card, Empty, PALETTE, Rows } from "../parts/boxes.tsx";
import { Branch, CommitLink } from "../parts/links.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { When } from "../parts/words.tsx";
import { asked, pathTo, type View } from "../site.ts";
import { eventPath } from "./conversation.tsx";
import { assignLanes, type RowLanes } from "./lanes.ts";

const LANE_WIDTH = 16;
const MAX_LANES = 8;

/** The graph of all Points, or the matches of a search. */
export function pointsPage(view: View): Page {
  const text = asked(view, "q")?.trim();
  const search = (
    <form class="search" role="search" action={pathTo(view, "points")}>
      <input
        type="search"
        name="q"
        value={text}
        aria-label="Text to find"
        placeholder="Search conversations"
      />
      <button type="submit">Search</button>
    </form>
  );
  return {
    title: "Points",
    beside: search,
    meta: "The conversations, beside the commits that they led to.",
    body: <Card>{text ? <Matches view={view} text={text} /> : <Graph view={view} />}</Card>,
  };
}

const Graph: FC<{ view: View }> = ({ view }) => {
  const { items, pager } = paged(
    view,
    logPoints(view.workspace, { all: true, ...pageAsked(view) }),
  );
  if (items.length === 0) {
    return (
      <Empty words={["enable"]}>
        There are no Points yet. To capture each agent's work in a clone:
      </Empty>
    );
  }
  const rows = assignLanes(items.map(({ id, manifest }) => ({ id, parents: manifest.parents })));
  const lanes = Math.min(
    MAX_LANES,
    1 + Math.max(...rows.flatMap(({ at, leaving }) => [at, ...leaving])),
  );
  return (
    <>
      <ol class="graph">
        {items.map((point, row) => (
          <li>
            <Lanes row={rows[row]} count={lanes} />
            <PointLine view={view} point={point} />
            <CodeLine view={view} point={point} />
          </li>
        ))}
      </ol>
      {pager}
    </>
  );
};

/** One row of the drawing, which stretches to the height of the text beside it. */
const Lanes: FC<{ row: RowLanes; count: number }> = ({ row, count }) => {
  const x = (lane: number): number => (Math.min(lane, count - 1) + 0.5) * LANE_WIDTH;
  const tone = (lane: number): string => PALETTE[lane % PALETTE.length];
  const node = x(row.at);
  const width = count * LANE_WIDTH;
  return (
    <div class="lanes">
      <svg width={width} viewBox={`0 0 ${width} 100`} preserveAspectRatio="none" aria-hidden="true">
        {row.passing.map((lane) => <path class={tone(lane)} d={`M${x(lane)} 0V100`} />)}
        {row.arriving.map((lane) => (
          <path class={tone(lane)} d={`M${x(lane)} 0Q${x(lane)} 35 ${node} 35`} />
        ))}
        {row.leaving.map((lane) => (
          <path class={tone(lane)} d={`M${node} 35Q${x(lane)} 35 ${x(lane)} 100`} />
        ))}
        <path class={`dot ${tone(row.at)}`} d={`M${node} 35h0.01`} />
      </svg>
    </div>
  );
};

export const PointLine: FC<{ view: View; point: LogEntry }> = (
  { view, point: { id, manifest, branches } },
) => (
  <div>
    <div class="line">
      <a class="title" href={pathTo(view, "points", id)}>{manifest.title || "Untitled"}</a>
      {branches.map((name) => <Badge tone="accent">{name}</Badge>)}
    </div>
    <div class="line meta">
      <code>{short(id)}</code>
      <span>{manifest.kind}</span>
      {manifest.source.agent && <span>{manifest.source.agent}</span>}
      <When view={view} at={manifest.created_at} />
    </div>
  </div>
);

/** The commit that a Point led to, or else the one that the work started from. */
export const CodeLine: FC<{ view: View; point: LogEntry }> = ({ view, point }) => {
  const { commit, head, branch, dirty } = point.manifest.git;
  const id = commit ?? head;
  const subject = id && subjectIfHere(view, id);
  return (
    <div class="beside line meta">
      {id && (
        <span>
          {commit ? "made " : "on "}
          {subject === undefined ? <code>{short(id)}</code> : <CommitLink view={view} id={id} />}
          {commit ? ` ${subject ?? "(not fetched)"}` : dirty && ", with uncommitted changes"}
        </span>
      )}
      {branch && <Branch name={branch} />}
    </div>
  );
};

const Matches: FC<{ view: View; text: string }> = ({ view, text }) => {
  const request = { ...pageAsked(view), maxPoints: POINTS_A_SEARCH };
  const found = searchPoints(view.workspace, text, request);
  const pattern = new RegExp(`(${RegExp.escape(text)})`, "i");
  return (
    <Rows
      {...paged(view, found)}
      empty={found.nextCursor === null
        ? <Empty>No {request.cursor && "older"} conversation holds that text.</Empty>
        : (
          <Empty words={["point", "search", "--", text]}>
            It is not in the Points that this page covers. Go on to the next page, or search them
            all:
          </Empty>
        )}
      row={(match) => (
        <>
          <a class="title" href={eventPath(view, match.point, match.event)}>
            {match.title || "Untitled"}
          </a>
          <p>
            {match.excerpt.split(pattern).map((part, at) => at % 2 ? <mark>{part}</mark> : part)}
          </p>
          <div class="line meta">
            <span>{match.kind}</span>
            <When view={view} at={match.createdAt} />
          </div>
        </>
      )}
    />
  );
};
