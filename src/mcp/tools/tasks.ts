import * as z from "zod/mini";
import { OUTCOMES, type Task } from "../../hub/kinds/task.ts";
import { claimTask, nextTask } from "../../verbs/task/claim.ts";
import { listTasks, showTask } from "../../verbs/task/read.ts";
import { closeTask, openTask, releaseTask } from "../../verbs/task/write.ts";
import { described, needed, optionalText, paging, type Tool, tool } from "../tool.ts";

export const taskTools: readonly Tool[] = [
  tool({
    name: "tasks",
    description: "List tasks, oldest first, or give `task` to read one in full.",
    writes: false,
    input: {
      task: optionalText("A task's id, or the start of it"),
      state: described(
        z._default(z.enum(["free", "held", "open", "closed"]), "free"),
        "open is free and held together",
      ),
      parent: optionalText("Only the tasks filed under this one"),
      ...paging,
    },
    async run({ task, ...request }, { workspace }) {
      if (task !== undefined) return await showTask(workspace, task);
      const { items, nextCursor } = await listTasks(workspace, request);
      return { items: items.map(outline), nextCursor };
    },
  }),
  tool({
    name: "task_action",
    description:
      "Act on a task, signed with your key. `next` claims the oldest free task. `claim` " +
      "takes a lease on one, or renews yours; if it is refused, another agent won, so do not work " +
      "on it. `release` gives a lease up. `open` makes a task, and `close` ends one that you opened.",
    writes: true,
    input: {
      action: z.enum(["next", "claim", "release", "open", "close"]),
      task: optionalText("For claim, release and close"),
      ttl: described(
        z.optional(z.int().check(z.gte(1))),
        "The lease in seconds; an hour by default",
      ),
      title: optionalText("For open"),
      description: optionalText("For open"),
      parent: optionalText("For open and next: the task that it is filed under"),
      outcome: described(z.optional(z.enum(OUTCOMES)), "For close; completed by default"),
      pulls: described(z.optional(z.array(z.string())), "For close: the pull requests that did it"),
    },
    run({ action, task, title, ...options }, { workspace }) {
      switch (action) {
        case "next":
          return nextTask(workspace, options);
        case "claim":
          return claimTask(workspace, needed(task, "task"), options);
        case "release":
          return releaseTask(workspace, needed(task, "task"));
        case "open":
          return openTask(workspace, { ...options, title: needed(title, "title") });
        case "close":
          return closeTask(workspace, needed(task, "task"), options);
      }
    },
  }),
];

function outline({ task, title, description, parent, available, claim, closed }: Task): object {
  return { task, title, description, parent, available, claim, outcome: closed?.outcome ?? null };
}
