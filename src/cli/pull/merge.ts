import { mergePull } from "../../verbs/pull/merge.ts";
import { STRATEGIES } from "../../verbs/pull/plan.ts";
import { choice, text, withLetter } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    head: text("REV", "Merge only if this is still the head"),
    strategy: withLetter(
      "s",
      choice(STRATEGIES, "If the base has moved: merge both, or keep only its files or the head's"),
    ),
    ...pullFlags,
  },
  details: "Fast-forwards, or makes a signed merge commit, and prints where the base is now.\n" +
    "In a clone that syncs, the remote's branch moves; `git pull` brings it to yours.",
  example: "waymark pr merge 0194f59d",
  async run({ workspace, id, flags, terminal }) {
    const { commit } = await mergePull(workspace, id, flags);
    terminal.print(commit);
  },
});
