import type { FC } from "hono/jsx";
import { type Match, searchPoints } from "../../verbs/point/search.ts";
import type { Page } from "../layout.tsx";
import { POINTS_A_SEARCH } from "../limits.ts";
import { Empty, List } from "../parts/boxes.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { When } from "../parts/words.tsx";
import { here, pathTo, type View } from "../site.ts";
import { eventPath } from "./conversation.tsx";

export const SearchForm: FC<{ view: View; text?: string }> = ({ view, text }) => (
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

/** One page covers a stretch of history. If that has no match, the browser goes on by itself. */
export function matchesOf(view: View, text: string): Pick<Page, "body" | "leadsTo"> {
  const request = { ...pageAsked(view), maxPoints: POINTS_A_SEARCH };
  const found = searchPoints(view.workspace, text, request);
  const goesOn = found.items.length === 0 && found.nextCursor !== null;
  const empty = goesOn
    ? "Searching older conversations…"
    : `No ${request.cursor ? "further " : ""}conversation holds that text.`;
  return {
    leadsTo: goesOn ? here(view, { cursor: found.nextCursor }) : undefined,
    body: (
      <List
        {...paged(view, found)}
        empty={<Empty>{empty}</Empty>}
        row={(match) => <MatchRow view={view} match={match} text={text} />}
      />
    ),
  };
}

const MatchRow: FC<{ view: View; match: Match; text: string }> = ({ view, match, text }) => {
  const parts = match.excerpt.split(new RegExp(`(${RegExp.escape(text)})`, "i"));
  return (
    <>
      <a class="title" href={eventPath(view, match.point, match.event)}>
        {match.title || "Untitled"}
      </a>
      <p>{parts.map((part, at) => at % 2 ? <mark>{part}</mark> : part)}</p>
      <div class="line meta">
        <span>{match.kind}</span>
        <When view={view} at={match.createdAt} />
      </div>
    </>
  );
};
