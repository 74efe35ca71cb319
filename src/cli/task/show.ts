import type { TaskEvent } from "../../hub/kinds/task.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import { oneLine } from "../../text.ts";
import { type ShownTask, showTask } from "../../verbs/task/read.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { readFlags, showEither, workspaceAndId } from "../hub_flags.ts";
import { facts, timeline, type Words, wordsFor } from "../hub_words.ts";
import { bold } from "../style.ts";
import { task } from "./flags.ts";
import { stateOf } from "./words.ts";

export default command({
  args: "[REPO] [TASK]",
  flags: { ...readFlags, task, json },
  example: "waymark task show 0198f2aa",
  async run(call) {
    const named = workspaceAndId(call, "--task", call.flags.task);
    using workspace = named.workspace;
    const shown = await showTask(workspace, named.id);
    const words = await wordsFor(workspace.hub);
    showEither(call.terminal, call.flags.json, shown, () => describe(shown, words));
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
