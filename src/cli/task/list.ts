import { oneLine } from "../../text.ts";
import { listTasks } from "../../verbs/task/read.ts";
import { choice, count, json, toggle } from "../flags.ts";
import { hubCommand, readFlags, wantsJson } from "../hub_flags.ts";
import { wordsFor } from "../hub_words.ts";
import { table } from "../table.ts";
import { parent } from "./flags.ts";
import { stateOf } from "./words.ts";

export default hubCommand({
  flags: {
    ...readFlags,
    all: toggle("Held and closed tasks too"),
    state: choice(["free", "held", "open", "closed"], "Only these (default: free)"),
    parent: parent("Only those that are filed under this task"),
    limit: count("Only this many of the oldest"),
    json,
  },
  example: "waymark task list --all --parent 0198e100",
  async run({ workspace, flags, terminal }) {
    const state = flags.state ?? (flags.all ? undefined : "free");
    if (wantsJson(terminal, flags.json)) {
      const list = terminal.jsonList();
      await listTasks(workspace, { ...flags, state, each: list.add });
      return list.end();
    }
    const { items } = await listTasks(workspace, { ...flags, state });
    const words = await wordsFor(workspace.hub);
    const rows = items.map((task) => [task.task, oneLine(task.title, 50), stateOf(task, words)]);
    if (rows.length > 0) return terminal.print(table(["TASK", "TITLE", "STATE"], rows));
    terminal.print(
      state ? `No task is ${state}.` : "No tasks. `waymark task open --title TEXT` makes one.",
    );
  },
});
