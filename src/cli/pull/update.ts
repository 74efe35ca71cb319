import { updatePull } from "../../verbs/pull/propose.ts";
import { command } from "../command.ts";
import { text } from "../flags.ts";
import { textOrInput } from "../hub_flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    head: text("REV", "The commit to propose now"),
    title: text("TEXT", "A new title"),
    description: text("TEXT", "A new description; - reads stdin"),
    base: text("BRANCH", "A new base"),
    ...pullFlags,
  },
  details: "A new head or base makes the reviews so far stale.",
  example: "waymark pr update 0194f59d --head claude/agent-keys",
  async run(call) {
    const { head, title, base } = call.flags;
    const description = await textOrInput(call.flags.description, call.terminal);
    await onPull(
      call,
      (workspace, id) => updatePull(workspace, id, { head, title, description, base }),
    );
  },
});
