import { findRepository } from "../../git/discover.ts";
import { GENESIS_REF } from "../../hub/names.ts";
import { why } from "../../verbs/provenance/why.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { describeWhy } from "./why_text.ts";

export default command({
  args: "COMMIT|FILE:LINE",
  flags: { json },
  details:
    "Shows the prompt and reply nearest the change, its Points, session, decisions, task and\n" +
    "pull request, and says what is signed and what is only recorded. It follows a commit\n" +
    "through an amend, a rebase, a cherry-pick or a squash.",
  example: "waymark why src/retry.ts:42\nwaymark why HEAD~2 --json",
  async run({ args: [target], flags, context, terminal }) {
    using repo = findRepository(context.cwd, context.env);
    // Points need no hub, and most of this command's start-up would go to loading one.
    using hub = repo.refs.get(GENESIS_REF)
      ? (await import("../../hub/hub.ts")).openHub(repo, context)
      : undefined;
    terminal.show(await why({ repo, context, hub }, target), flags.json, describeWhy);
  },
});
