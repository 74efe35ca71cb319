import { syncHub } from "../../verbs/sync/sync.ts";
import { command } from "../command.ts";
import { json, text, toggle } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";
import { demandNoProblems, describeSynced, token } from "./outcome.ts";

export default command({
  args: "[REPO]",
  flags: {
    remote: text("R", "A remote's name, URL or path (default: each one that is enabled)"),
    sessions: toggle("Exchange sessions too"),
    transcripts: toggle("Exchange the transcripts that sessions name, with a hub"),
    takeRules: toggle("If the rules have changed on both sides, drop the change made here"),
    token,
    ...readFlags,
    json,
  },
  details: "Trust comes first, then the rules, then logs. Logs that have diverged are joined;\n" +
    "nothing is forced or deleted. Code is left to git, and Points to `point push`.",
  example: "waymark hub sync --sessions",
  async run(call) {
    const { flags, terminal } = call;
    using workspace = workspaceFor(call);
    const results = await syncHub({ ...workspace, token: flags.token }, flags);
    terminal.show(results, flags.json, () => results.map((one) => describeSynced(one)).join("\n"));
    demandNoProblems(results);
  },
});
