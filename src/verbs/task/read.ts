import type { TaskFilter } from "../../hub/index/filters.ts";
import type { Listing, Page } from "../../hub/index/search.ts";
import type { Task, TaskEvent } from "../../hub/kinds/task.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import { type TimelineEvent, timelineOf } from "../../hub/timeline.ts";
import { requireTrust, resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";

/** A task with every record of its log, and the tasks that are filed under it. */
export interface ShownTask extends Task {
  readonly children: readonly string[];
  readonly events: readonly TimelineEvent<TaskEvent | Tombstone>[];
}

export async function showTask(workspace: Workspace, prefix: string): Promise<ShownTask> {
  const { hub } = workspace;
  const id = await resolveId(workspace, "task", prefix);
  const events = timelineOf((await hub.logOf("task", id))!);
  const children = (await hub.tasks({ parent: id })).items.map(({ task }) => task);
  return { ...(await hub.task(id))!, children, events };
}

/** Tasks, oldest first unless asked otherwise. With no `state`, all of them. */
export async function listTasks(
  workspace: Workspace,
  request: TaskFilter & Listing<Task> = {},
): Promise<Page<Task>> {
  await requireTrust(workspace);
  const parent = request.parent ? await resolveId(workspace, "task", request.parent) : undefined;
  return await workspace.hub.tasks({ ...request, parent });
}
