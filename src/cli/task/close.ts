import { OUTCOMES } from "../../hub/kinds/task.ts";
import { closeTask } from "../../verbs/task/write.ts";
import { choice, list, text, withDefault } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("task", {
  flags: {
    ...eventFlags,
    outcome: withDefault(choice(OUTCOMES, "How it ended"), "completed"),
    pull: list(text("ID", "A pull request that resolved it")),
    session: list(text("ID", "A session that resolved it")),
  },
  details: "Only its opener or a repo.admin can.",
  example: "waymark task close 0198f2aa --pull 0198f3b1",
  async run({ workspace, id, flags, terminal }) {
    const options = { outcome: flags.outcome, pulls: flags.pull, sessions: flags.session };
    const closed = await closeTask(workspace, id, options);
    terminal.show(closed, flags.json, ({ task, outcome }) => `Closed ${task} (${outcome})`);
  },
});
