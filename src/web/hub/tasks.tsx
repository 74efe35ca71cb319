import type { Child, FC } from "hono/jsx";
import type { TaskFilter } from "../../hub/index/filters.ts";
import type { Task } from "../../hub/kinds/task.ts";
import type { Page } from "../layout.tsx";
import { Badge, Card, Empty, Filter, Rows } from "../parts/boxes.tsx";
import { MemberLink } from "../parts/links.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { grouped, titled, When } from "../parts/words.tsx";
import { chosen, pathTo, type View } from "../site.ts";

const STATES = ["open", "free", "held", "closed"] as const;

/** The tasks in one state: the open ones oldest first, as agents take them. */
export async function tasksPage(view: View): Promise<Page> {
  const state = chosen(view, "state", STATES);
  const empty = (
    <Empty words={["task", "open", "--title", "TITLE"]}>No task is {state}. To open one:</Empty>
  );
  return {
    title: "Tasks",
    beside: <Filter view={view} choices={STATES} current={state} />,
    body: <Card>{await taskList(view, { state }, empty)}</Card>,
  };
}

/** A page of tasks, each with its parent and, if it has children, their progress. */
export async function taskList(view: View, filter: TaskFilter, empty: Child): Promise<Child> {
  const { hub } = view.workspace;
  const order = filter.state === "closed" ? "newest" : "oldest";
  const page = paged(view, await hub.tasks({ ...filter, order, ...pageAsked(view) }));
  const parents = new Map<string, Task | null>();
  const rows: Child[] = [];
  for (const task of page.items) {
    const above = filter.parent === undefined ? task.parent : null;
    if (above !== null && !parents.has(above)) parents.set(above, await hub.task(above));
    const parent = above === null ? null : parents.get(above);
    rows.push(
      <>
        <div class="line">
          <a class="title" href={pathTo(view, "tasks", task.task)}>{titled(task.title)}</a>
          <TaskState view={view} task={task} />
        </div>
        <div class="line meta">
          <span>
            opened by <MemberLink view={view} id={task.author} />{" "}
            <When view={view} at={task.openedAt} />
          </span>
          {parent && (
            <span>
              under <TaskTitle view={view} task={parent} />
            </span>
          )}
        </div>
        {await progressOf(view, task)}
      </>,
    );
  }
  return <Rows items={rows} pager={page.pager} empty={empty} row={(row) => row} />;
}

/** A link to a task that reads as its title. */
export const TaskTitle: FC<{ view: View; task: Task }> = ({ view, task }) => (
  <a href={pathTo(view, "tasks", task.task)}>{titled(task.title)}</a>
);

/** How many of a task's children are closed; nothing if it has none. */
export async function progressOf(
  { workspace: { hub } }: View,
  { task: parent }: Task,
): Promise<Child> {
  const all = await hub.countTasks({ parent });
  if (all === 0) return null;
  const closed = await hub.countTasks({ parent, state: "closed" });
  return (
    <label class="meta">
      <progress class="done" value={closed} max={all} />
      {grouped(closed)} of {grouped(all)} closed
    </label>
  );
}

export const TaskState: FC<{ view: View; task: Task }> = (
  { view, task: { closed, claim, exists } },
) => {
  if (!exists) return <Badge tone="soft">void</Badge>;
  if (closed) {
    return <Badge tone={closed.outcome === "completed" ? "done" : "soft"}>{closed.outcome}</Badge>;
  }
  if (!claim) return <Badge tone="good">free</Badge>;
  return (
    <>
      <Badge tone="warn">held</Badge>
      <span class="meta">
        by <MemberLink view={view} id={claim.by} />; the lease ends{" "}
        <When view={view} at={claim.expiresAt} />
      </span>
    </>
  );
};
