import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import { type LogEntry, logPoints } from "../../verbs/point/log.ts";
import { subjectIfHere } from "../code/visible.ts";
import type { Page } from "../layout.tsx";
import { Badge, Card, Notice, PALETTE } from "../parts/boxes.tsx";
import { Branch, CommitLink } from "../parts/links.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { When } from "../parts/words.tsx";
import { asked, pathTo, type View } from "../site.ts";
import { assignLanes, type RowLanes } from "./lanes.ts";
import { matchesOf, SearchForm } from "./search.tsx";

const LANE_WIDTH = 16;
const MAX_LANES = 8;

/** The graph of all Points, or the matches of a search. */
export function pointsPage(view: View): Page {
  const text = asked(view, "q")?.trim();
  return {
    title: "Points",
    beside: <SearchForm view={view} text={text} />,
    meta: "The conversations, beside the commits that they led to.",
    ...text ? matchesOf(view, text) : { body: <Graph view={view} /> },
  };
}

const Graph: FC<{ view: View }> = ({ view }) => {
  const { items, pager } = paged(
    view,
    logPoints(view.workspace, { all: true, ...pageAsked(view) }),
  );
  if (items.length === 0) {
    return (
      <Notice words={["enable"]}>
        There are no Points yet. To capture each agent's work in a clone:
      </Notice>
    );
  }
  const rows = assignLanes(items.map(({ id, manifest }) => ({ id, parents: manifest.parents })));
  const lanes = Math.min(
    MAX_LANES,
    1 + Math.max(...rows.flatMap(({ at, leaving }) => [at, ...leaving])),
  );
  return (
    <Card>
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
    </Card>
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
