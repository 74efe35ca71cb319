import type { Child } from "hono/jsx";
import type { TaskEvent } from "../../hub/kinds/task.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import type { Page } from "../layout.tsx";
import { Card, Command, Facts, Panel } from "../parts/boxes.tsx";
import { Branch, MemberLink, PullLink, SessionLink, TaskLink } from "../parts/links.tsx";
import { latest } from "../parts/paging.tsx";
import { Prose } from "../parts/prose.tsx";
import { gist, titled, When } from "../parts/words.tsx";
import type { View } from "../site.ts";
import { progressOf, taskList, TaskState, TaskTitle } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

/** A task, the tasks under it, and its history. */
export async function taskPage(view: View): Promise<Page> {
  const { hub } = view.workspace;
  const id = hub.resolveId("task", view.params.id!);
  const task = (await hub.task(id))!;
  const { records } = (await hub.logOf("task", id))!;
  const parent = task.parent === null ? null : await hub.task(task.parent);
  const progress = await progressOf(view, task);
  const pulls = [...task.pulls, ...task.closed?.pulls ?? []];
  const verb = task.closed ? "reopen" : task.claim || progress ? "close" : "claim";
  return {
    title: titled(task.title),
    meta: [
      <TaskState view={view} task={task} />,
      <span>
        Task <code>{id}</code>
      </span>,
    ],
    body: [
      task.description && (
        <Panel>
          <Prose text={task.description} />
        </Panel>
      ),
      progress && (
        <Card title="Under this task">
          <div class="body">{progress}</div>
          {await taskList(view, { parent: id }, null)}
        </Card>
      ),
      <Timeline
        view={view}
        title="History"
        records={records}
        describe={(event) => describe(view, event)}
      />,
    ],
    aside: [
      <Card title="About">
        <Facts
          of={{
            "Opened by": <MemberLink view={view} id={task.author} />,
            "Under": parent && <TaskTitle view={view} task={parent} />,
            "Refs": latest(task.refs, (name) => <Branch name={name} />),
            "Proposed in": latest(pulls, (id) => <PullLink view={view} id={id} />),
            "Worked in": latest(task.sessions, (id) => <SessionLink view={view} id={id} />),
          }}
        />
      </Card>,
      <Panel title={`To ${verb} it`}>
        <Command words={["task", verb, id]} />
      </Panel>,
    ],
  };
}

function describe(view: View, event: TaskEvent | Tombstone): Child {
  switch (event.type) {
    case "task.claimed":
      return (
        <p class="meta">
          lease end: <When view={view} at={event.expiresAt} />
        </p>
      );
    case "task.closed":
      return <p class="meta">as {event.outcome}</p>;
    case "task.reparented":
      if (!event.parent) return <p class="meta">out from under its parent</p>;
      return (
        <p class="meta">
          under <TaskLink view={view} id={event.parent} />
        </p>
      );
    case "event.redacted":
      return <p class="meta">{gist(event.reason ?? "")}</p>;
  }
}
