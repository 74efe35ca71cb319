import type { FC } from "hono/jsx";
import type { SessionSummary } from "../../hub/index/entries.ts";
import type { Decision } from "../../hub/kinds/session.ts";
import type { Page } from "../layout.tsx";
import { Badge, Command, Empty, List } from "../parts/boxes.tsx";
import { Branch, MemberLink } from "../parts/links.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { counted, gist, titled, When } from "../parts/words.tsx";
import { pathTo, type View } from "../site.ts";

const OPTIONS_SHOWN = 8;

/** All sessions, newest first. */
export async function sessionsPage(view: View): Promise<Page> {
  const sessions = await view.workspace.hub.sessions({ order: "newest", ...pageAsked(view) });
  return {
    title: "Sessions",
    meta: "Each is a member's signed account of its work.",
    body: (
      <List
        {...paged(view, sessions)}
        empty={
          <Empty words={["enable", "--key", "KEY"]}>
            There are no sessions yet. To have an agent's work signed:
          </Empty>
        }
        row={(session) => <SessionLine view={view} session={session} />}
      />
    ),
  };
}

const SessionLine: FC<{ view: View; session: SessionSummary }> = ({ view, session }) => {
  const tokens = session.usage.inputTokens + session.usage.outputTokens;
  return (
    <>
      <div class="line">
        <a class="title" href={pathTo(view, "sessions", session.session)}>
          {titled(session.title)}
        </a>
        {session.decisions.open > 0 && <Badge tone="warn">waits for a decision</Badge>}
        {session.closed && <Badge tone="soft">closed</Badge>}
      </div>
      <div class="line meta">
        <MemberLink view={view} id={session.author} />
        {session.agent?.kind && <span>{gist(session.agent.kind, 40)}</span>}
        {session.refs.slice(-1).map((name) => <Branch name={name} />)}
        {session.commits > 0 && <span>{counted(session.commits, "commit")}</span>}
        {tokens > 0 && <span>{counted(tokens, "token")}</span>}
        <When view={view} at={session.updatedAt} />
      </div>
    </>
  );
};

/** The command that answers an open decision, under each of its options. */
export const Answers: FC<{ session: string; decision: Decision }> = ({ session, decision }) => {
  const answer = ["session", "answer", "--session", session, "--decision", decision.id];
  if (decision.options.length === 0) return <Command words={[...answer, "--chose", "ANSWER"]} />;
  return (
    <div class="stack tight">
      {decision.options.slice(0, OPTIONS_SHOWN).map((option) => (
        <details class="folded">
          <summary>
            Answer <b>{gist(option)}</b>
          </summary>
          {/* Joined by `=`, so that an option which looks like a flag stays a value. */}
          <Command words={[...answer, `--chose=${option}`]} />
        </details>
      ))}
    </div>
  );
};
