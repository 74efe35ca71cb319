import type { Child, FC } from "hono/jsx";
import type { LogRecord } from "../../hub/log/judge.ts";
import { Badge, Card } from "../parts/boxes.tsx";
import { MemberLink } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { When } from "../parts/words.tsx";
import type { View } from "../site.ts";

/** What each type of event says that its signer did. */
const DEEDS: Readonly<Record<string, string>> = {
  "trust.grant": "granted rights",
  "trust.revoke": "revoked a key",
  "trust.root-change": "changed the roots",
  "trust.checkpoint": "signed a checkpoint",
  "session.opened": "opened a session",
  "session.prompted": "was prompted",
  "session.planned": "made a plan",
  "session.produced": "produced work",
  "session.resumed": "took over a session",
  "session.closed": "closed a session",
  "decision.requested": "asked for a decision",
  "decision.resolved": "answered a decision",
  "task.opened": "opened a task",
  "task.claimed": "claimed a task",
  "task.released": "released a task",
  "task.closed": "closed a task",
  "task.reopened": "reopened a task",
  "task.reparented": "moved a task",
  "pr.opened": "opened a pull request",
  "pr.updated": "updated a pull request",
  "pr.closed": "closed a pull request",
  "pr.reopened": "reopened a pull request",
  "pr.merged": "merged a pull request",
  "review.submitted": "reviewed",
  "review.dismissed": "dismissed a review",
  "comment.created": "commented",
  "comment.replied": "replied",
  "comment.resolved": "resolved a thread",
  "comment.reopened": "reopened a thread",
  "check.started": "started a check",
  "check.completed": "reported a check",
  "event.redacted": "redacted an event",
};

export function deedOf(type: string | null): string {
  return type !== null && Object.hasOwn(DEEDS, type) ? DEEDS[type] : "wrote an event";
}

interface TimelineProps<Event> {
  readonly view: View;
  readonly title: string;
  readonly records: readonly LogRecord<Event>[];
  /** The content of an accepted event. That of any other is not shown. */
  readonly describe: (event: Event, record: LogRecord<Event>) => Child;
}

/** A page of a log's records, each with its signer and its verdict. */
export function Timeline<Event>(
  { view, title, records, describe }: TimelineProps<Event>,
): ReturnType<FC> {
  const events = records.filter(({ status }) => status !== "join");
  const { items, pager } = pageOf(view, "events", events);
  return (
    <Card title={title}>
      <ol class="timeline">
        {items.map((record) => (
          <li id={`record-${record.commit}`}>
            <div class="line meta">
              <span>
                <MemberLink view={view} id={record.signer} /> {deedOf(record.type)}
              </span>
              {record.status !== "accepted" && (
                <Badge tone={record.status === "refused" ? "bad" : "warn"}>{record.status}</Badge>
              )}
              <When view={view} at={record.at} />
            </div>
            {record.status === "accepted" && record.event
              ? describe(record.event, record)
              : <p class="meta">{record.reason}</p>}
          </li>
        ))}
      </ol>
      {pager}
    </Card>
  );
}
