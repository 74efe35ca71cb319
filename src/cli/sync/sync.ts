import { defaultKey, keyholder } from "../../verbs/key.ts";
import { locateRepository } from "../../verbs/locate.ts";
import { syncHub } from "../../verbs/sync/sync.ts";
import { command } from "../command.ts";
import { json, text, toggle } from "../flags.ts";
import { key, root } from "../place_flags.ts";
import { demandNoProblems, describeSynced, token } from "./outcome.ts";

export default command({
  args: "[REPO]",
  flags: {
    remote: text("R", "A remote's name, URL or path (default: each one that is enabled)"),
    sessions: toggle("Exchange sessions too"),
    transcripts: toggle("Exchange the transcripts that sessions name, with a hub"),
    takeRules: toggle("If the rules have changed on both sides, drop the change made here"),
    token,
    root,
    key,
    json,
  },
  details: "Trust comes first, then the rules, then logs. Logs that have diverged are joined;\n" +
    "nothing is forced or deleted. Code is left to git, and Points to `point push`.",
  example: "waymark hub sync --sessions",
  async run({ args, flags, context, terminal }) {
    using repo = locateRepository(context, { repo: args.at(0), root: flags.root });
    const { signer } = keyholder(flags.key ?? defaultKey(repo, context), context);
    const results = await syncHub({ repo, context, signer, token: flags.token }, flags);
    terminal.show(results, flags.json, () => results.map((one) => describeSynced(one)).join("\n"));
    demandNoProblems(results);
  },
});
