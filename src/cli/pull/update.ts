import { updatePull } from "../../verbs/pull/propose.ts";
import { text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    head: text("REV", "The commit to propose now"),
    title: text("TEXT", "A new title"),
    description: text("TEXT", "A new description; - reads stdin"),
    base: text("BRANCH", "A new base"),
    ...pullFlags,
  },
  details: "A new head or base makes the reviews so far stale.",
  example: "waymark pr update 0194f59d --head claude/agent-keys",
  async run({ workspace, id, flags, terminal }) {
    const description = await textOrInput(flags.description, terminal);
    await updatePull(workspace, id, { ...flags, description });
  },
});
