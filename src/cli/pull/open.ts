import { openPull } from "../../verbs/pull/propose.ts";
import { required, text } from "../flags.ts";
import { hubCommand, textOrInput, writeFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: {
    title: required(text("TEXT", "What it changes")),
    head: text("REV", "The commit or branch to propose (default: a clone's HEAD)"),
    base: text("BRANCH", "The branch to merge it into (default: the default branch)"),
    description: text("TEXT", "More about it; - reads stdin"),
    ...writeFlags,
  },
  details: "Prints the pull request's id. It does not push the commit.",
  example: "waymark pr open --title 'Bound the retries' --base main --head claude/retry",
  async run({ workspace, flags, terminal }) {
    const description = await textOrInput(flags.description, terminal);
    terminal.print(await openPull(workspace, { ...flags, description }));
  },
});
