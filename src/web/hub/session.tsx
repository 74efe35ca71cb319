import type { Child, FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import type { Session, SessionEvent } from "../../hub/kinds/session.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import type { LogRecord } from "../../hub/log/judge.ts";
import { subjectIfHere } from "../code/visible.ts";
import type { Page } from "../layout.tsx";
import { Badge, Card, Command, Facts, Panel } from "../parts/boxes.tsx";
import { Branch, CommitLink, MemberLink, PointLink, PullLink } from "../parts/links.tsx";
import { latest } from "../parts/paging.tsx";
import { Prompt, Prose } from "../parts/prose.tsx";
import { gist, grouped, When } from "../parts/words.tsx";
import type { View } from "../site.ts";
import { Answers } from "./sessions.tsx";
import { TaskTitle } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

/** A session's timeline, beside what it adds up to. */
export async function sessionPage(view: View): Promise<Page> {
  const { hub } = view.workspace;
  const { state: session, records } =
    (await hub.logOf("session", hub.resolveId("session", view.params.id!)))!;
  const { agent, usage, closed } = session;
  const task = session.task === null ? null : await hub.task(session.task);
  return {
    title: gist(session.prompts[0]?.prompt ?? "") || "Untitled session",
    meta: [
      <Badge tone={closed ? "soft" : "good"}>{closed ? closed.outcome ?? "closed" : "open"}</Badge>,
      <span>
        Session <code>{session.session}</code>
      </span>,
      <When view={view} at={session.openedAt} />,
    ],
    body: (
      <Timeline
        view={view}
        title="Timeline"
        records={records}
        describe={(event, record) => describe(view, session, event, record)}
      />
    ),
    aside: [
      <Card title="About">
        <Facts
          of={{
            "Signed by": latest(session.participants, (id) => <MemberLink view={view} id={id} />),
            "Hand-over": session.handovers.some(({ announced }) => !announced) && (
              <Badge tone="warn">unannounced</Badge>
            ),
            "Agent": agent && gist([agent.kind, agent.model].filter(Boolean).join(", ")),
            "Tokens": usage.inputTokens + usage.outputTokens > 0 &&
              `${grouped(usage.inputTokens)} in, ${grouped(usage.outputTokens)} out`,
            "Instructions": session.instructions && <code>{short(session.instructions)}</code>,
            "Task": task && <TaskTitle view={view} task={task} />,
            "Branches": latest(session.refs, (name) => <Branch name={name} />),
            "Commits": latest(session.commits, (id) => <CommitLink view={view} id={id} />),
            "Proposed in": latest(session.pulls, (id) => <PullLink view={view} id={id} />),
            "Conversation": latest(session.points, (id) => <PointLink view={view} id={id} />),
          }}
        />
      </Card>,
      <Panel title="Take it over">
        <Command words={["session", "resume", "--session", session.session]} />
      </Panel>,
    ],
  };
}

function describe(
  view: View,
  session: Session,
  event: SessionEvent | Tombstone,
  record: LogRecord,
): Child {
  switch (event.type) {
    case "session.opened":
    case "session.prompted":
      return event.prompt !== undefined && <Prompt text={event.prompt} />;
    case "session.planned":
      return <Prose text={event.plan} />;
    case "session.produced":
      return (
        <>
          {latest(event.commits, (id) => (
            <p>
              <CommitLink view={view} id={id} /> {gist(subjectIfHere(view, id) ?? "")}
            </p>
          ))}
          {event.note && <Prose text={event.note} />}
          <Extras view={view} event={event} />
        </>
      );
    case "session.resumed":
      return (
        <p class="meta">
          having read up to <code>{short(event.head)}</code>
        </p>
      );
    case "session.closed":
      return [
        event.summary && <Prose text={event.summary} />,
        <Extras view={view} event={event} />,
      ];
    case "decision.requested": {
      const open = session.decisions.find(({ commit, answer }) =>
        commit === record.commit && !answer
      );
      return (
        <>
          <Prose text={event.question} />
          {open && <Answers session={session.session} decision={open} />}
        </>
      );
    }
    case "decision.resolved":
      return (
        <>
          <p>
            <b>{gist(event.chose, 500)}</b>
          </p>
          {event.note && <Prose text={event.note} />}
        </>
      );
    case "event.redacted":
      return <p class="meta">{gist(event.reason ?? "")}</p>;
  }
}

type Work = Extract<SessionEvent, { type: "session.produced" | "session.closed" }>;

const Extras: FC<{ view: View; event: Work }> = ({ view, event: { points, usage } }) => (
  <div class="line meta">
    {latest(points, (id) => <PointLink view={view} id={id} />)}
    {usage && <span>{grouped(usage.inputTokens + usage.outputTokens)} tokens</span>}
  </div>
);
