import type { TaskEvent } from "../../hub/kinds/task.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import { oneLine } from "../../text.ts";
import { type ShownTask, showTask } from "../../verbs/task/read.ts";
import { json } from "../flags.ts";
import { logCommand, readFlags, showEither } from "../hub_flags.ts";
import { facts, timeline, type Words, wordsFor } from "../hub_words.ts";
import { bold } from "../style.ts";
import { task } from "./flags.ts";
import { stateOf } from "./words.ts";

export default logCommand("task", {
  flags: { ...readFlags, task, json },
  example: "waymark task show 0198f2aa",
  async run({ workspace, id, flags, terminal }) {
    const shown = await showTask(workspace, id);
    const words = await wordsFor(workspace.hub);
    showEither(terminal, flags.json, shown, () => describe(shown, words));
  },
});

function describe(task: ShownTask, words: Words): string {
  const { children } = task;
  const summary = facts({
    task: task.task,
    state: stateOf(task, words),
    "opened by": task.contested ? "contested: the log has two roots" : words.who(task.author),
    parent: task.parent,
    children: children.length > 0 ? `${children.length}; \`task list --parent\` shows them` : null,
    refs: task.refs.join(", "),
    "pull requests": [...new Set([...task.pulls, ...task.closed?.pulls ?? []])].join(", "),
    sessions: task.sessions.join(", "),
  });
  return `${bold(oneLine(task.title))}\n${summary}\n\n${timeline(task.events, words, tell)}`;
}

function tell(event: TaskEvent | Tombstone): (string | null)[] {
  switch (event.type) {
    case "task.opened":
      return [event.description];
    case "task.claimed":
      return [`until ${event.expiresAt}`];
    case "task.closed":
      return [event.outcome];
    case "task.reparented":
      return [event.parent ? `under ${event.parent}` : "detached"];
    case "event.redacted":
      return [`removed ${event.target}`, event.reason];
    default:
      return [];
  }
}
