import type { Child, FC } from "hono/jsx";
import type { Activity } from "../hub/index/activity.ts";
import { LOG_KINDS, type LogKind } from "../hub/names.ts";
import { standingOf, type Trust } from "../hub/trust/trust.ts";
import { repositoryBudget } from "../policy/budget.ts";
import { readPolicy } from "../policy/document.ts";
import { logPoints } from "../verbs/point/log.ts";
import { runJournal, stillFailing } from "../verbs/serve/wake_runs.ts";
import { NoHub } from "./hub/members.tsx";
import { PullLine } from "./hub/pulls.tsx";
import { Answers } from "./hub/sessions.tsx";
import { deedOf } from "./hub/timeline.tsx";
import { BudgetCard } from "./hub/usage.tsx";
import type { Page } from "./layout.tsx";
import { Badge, Card, Command, Empty, List, Rows } from "./parts/boxes.tsx";
import { MemberLink } from "./parts/links.tsx";
import { titled, When } from "./parts/words.tsx";
import { PointLine } from "./points/graph.tsx";
import { pathTo, type View } from "./site.ts";

const SHOWN = 10;
const EXPIRING_WITHIN_MS = 14 * 86_400_000;
const PAGES: Readonly<Record<LogKind, string>> = {
  session: "sessions",
  task: "tasks",
  pr: "pulls",
};

/** What needs a person now, and what has been going on. */
export async function overviewPage(view: View): Promise<Page> {
  const { trust, readsPrivate, workspace: { hub, repo } } = view;
  if (trust === null) {
    return { title: "Overview", body: [<LatestPoints view={view} />, <NoHub />] };
  }
  const { rules, fault } = readPolicy(repo);
  return {
    title: "Overview",
    above: fault && (
      <Card title={<span class="bad">The rules cannot be read, so every write is refused</span>}>
        <p class="body">{fault}</p>
      </Card>
    ),
    body: [
      readsPrivate && await openDecisions(view),
      await waitingPulls(view),
      await recentActivity(view),
    ],
    aside: [
      readsPrivate && <BudgetCard budget={await repositoryBudget(hub, rules)} />,
      <Expiring view={view} trust={trust} />,
      readsPrivate && <FailedWakes view={view} />,
    ],
  };
}

async function openDecisions(view: View): Promise<Child> {
  const { items, nextCursor } = await view.workspace.hub.sessions({
    decisions: "open",
    limit: SHOWN,
  });
  const asked = items.flatMap((session) =>
    session.openDecisions.slice(0, SHOWN).map((decision) => ({ session, decision }))
  );
  return (
    <List
      title="Decisions waiting for you"
      beside={nextCursor && "the oldest first"}
      items={asked}
      empty={<Empty>No agent is waiting for an answer.</Empty>}
      row={({ session, decision }) => (
        <>
          <a class="title" href={pathTo(view, "sessions", session.session)}>
            {titled(decision.question, 300)}
          </a>
          <p class="meta">
            <MemberLink view={view} id={decision.signer} /> asked{" "}
            <When view={view} at={decision.at} />
          </p>
          <Answers session={session.session} decision={decision} />
        </>
      )}
    />
  );
}

async function waitingPulls(view: View): Promise<Child> {
  const { items } = await view.workspace.hub.pulls({ state: "open", limit: SHOWN });
  return (
    <List
      title="Pull requests waiting"
      beside={<a href={pathTo(view, "pulls")}>All pull requests</a>}
      items={items}
      empty={<Empty>None is open.</Empty>}
      row={(pull) => <PullLine view={view} pull={pull} />}
    />
  );
}

async function recentActivity(view: View): Promise<Child> {
  const kinds = LOG_KINDS.filter((kind) => view.readsPrivate || kind !== "session");
  const { items } = await view.workspace.hub.activity({ kinds, limit: SHOWN * 5 });
  const latest = [...Map.groupBy(items, ({ id }) => id).values()].map(([item]) => item);
  return (
    <List
      title="Recent activity"
      items={latest.slice(0, SHOWN)}
      empty={
        <Empty words={["task", "open", "--title", "TITLE"]}>
          Nothing has happened yet. To give agents work:
        </Empty>
      }
      row={(item) => <ActivityLine view={view} item={item} />}
    />
  );
}

const ActivityLine: FC<{ view: View; item: Activity }> = ({ view, item }) => (
  <div class="line spread unwrapped">
    <span>
      <MemberLink view={view} id={item.signer} /> <span class="soft">{deedOf(item.type)}:</span>
      {" "}
      <a href={pathTo(view, PAGES[item.kind], item.id)}>{titled(item.title, 70)}</a>
    </span>
    <span class="meta">
      <When view={view} at={item.at} />
    </span>
  </div>
);

const Expiring: FC<{ view: View; trust: Trust }> = ({ view, trust }) => {
  const soon = [...trust.members.keys()]
    .map((key) => ({ key, ...standingOf(trust, key, view.now) }))
    .map((standing) => ({ ...standing, left: Date.parse(standing.expiresAt ?? "") - +view.now }))
    .filter(({ member, left }) => member && left < EXPIRING_WITHIN_MS)
    .sort((a, b) => a.left - b.left);
  return (
    <List
      title="Grants about to expire"
      items={soon.slice(0, SHOWN)}
      empty={<Empty>None in the next two weeks.</Empty>}
      row={({ key, expiresAt, capabilities }) => (
        <>
          <p>
            <MemberLink view={view} id={key} /> expires <When view={view} at={expiresAt} />
          </p>
          <details class="folded">
            <summary>Renew</summary>
            <Command words={renewal(key, capabilities)} />
          </details>
        </>
      )}
    />
  );
};

function renewal(key: string, capabilities: readonly string[]): string[] {
  const terms = ["--capability", capabilities.join(), "--expires-in", "90d"];
  return ["hub", "grant", "--subject", key, ...terms];
}

const FailedWakes: FC<{ view: View }> = ({ view }) => {
  const failing = stillFailing(runJournal(view.workspace.repo).list());
  return (
    <Card title="Failed wakes">
      <Rows
        items={failing.slice(0, SHOWN)}
        empty={<Empty>None.</Empty>}
        row={({ rule, event, status, startedAt }) => (
          <>
            <div class="line">
              <b>{rule}</b>
              <Badge tone="bad">{status}</Badge>
            </div>
            <p class="meta">
              on <code>{event}</code> <When view={view} at={startedAt} />
            </p>
          </>
        )}
      />
      {failing.length > 0 && (
        <div class="body">
          <Command words={["wake", "status"]} />
        </div>
      )}
    </Card>
  );
};

const LatestPoints: FC<{ view: View }> = ({ view }) => (
  <List
    title="Latest Points"
    beside={<a href={pathTo(view, "points")}>All Points</a>}
    items={logPoints(view.workspace, { all: true, limit: SHOWN }).items}
    empty={
      <Empty words={["enable"]}>
        There are none yet. To capture each agent's work in this clone:
      </Empty>
    }
    row={(point) => <PointLine view={view} point={point} />}
  />
);
