import { short } from "../../git/hash.ts";
import { showPoint } from "../../verbs/point/show.ts";
import type { Page } from "../layout.tsx";
import { EVENTS_A_PAGE } from "../limits.ts";
import { Badge, Card, Command, Empty, Facts, Panel } from "../parts/boxes.tsx";
import { PointLink, SessionLink } from "../parts/links.tsx";
import { latest, paged } from "../parts/paging.tsx";
import { counted, When } from "../parts/words.tsx";
import { asked, type View } from "../site.ts";
import { Conversation } from "./conversation.tsx";
import { CodeLine } from "./graph.tsx";

/** One Point: its conversation, and where it stands among Points and commits. */
export function pointPage(view: View): Page {
  const point = showPoint(view.workspace, view.params.id!, {
    cursor: asked(view, "cursor"),
    event: asked(view, "event"),
    limit: EVENTS_A_PAGE,
  });
  const { id, manifest, hubSession } = point;
  const link = (id: string) => <PointLink view={view} id={id} />;
  const { pager } = paged(view, { items: point.events, nextCursor: point.nextCursor });
  return {
    title: manifest.title || "Untitled",
    meta: [
      <span>
        Point <code>{short(id)}</code>
      </span>,
      <Badge tone="soft">{manifest.kind}</Badge>,
      point.branches.map((name) => <Badge tone="accent">{name}</Badge>),
      point.replaces.length > 0 && <Badge tone="warn">rewritten by a redaction</Badge>,
      <When view={view} at={manifest.created_at} />,
    ],
    body: (
      <Card title="Conversation" beside={counted(point.eventCount, "event")}>
        {point.eventCount === 0
          ? <Empty>This Point only unites its parents.</Empty>
          : <Conversation view={view} point={point} />}
        {pager}
      </Card>
    ),
    aside: [
      <Card title="About" beside="recorded, not signed">
        <Facts
          of={{
            Agent: manifest.source.agent,
            Code: (manifest.git.head || manifest.git.commit) && (
              <CodeLine view={view} point={point} />
            ),
            Session: hubSession && <SessionLink view={view} id={hubSession} />,
            Before: latest(manifest.parents, link),
            After: latest(point.children, link),
          }}
        />
      </Card>,
      <Panel title="Pick it up">
        <Command words={["point", "resume", id.slice(0, 12)]} />
      </Panel>,
    ],
  };
}
