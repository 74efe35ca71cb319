import { type Enabled, enableHub } from "../../verbs/sync/enable.ts";
import { inReplica } from "../../verbs/sync/replica.ts";
import { command } from "../command.ts";
import { choice, json, text, toggle } from "../flags.ts";
import { key } from "../hub_flags.ts";
import { demandNoProblems, describeSynced, token } from "./outcome.ts";

export default command({
  args: "[URL]",
  flags: {
    remote: text("R", "The remote's name (default: the branch's)"),
    sessions: toggle("Fetch and publish sessions too"),
    repoId: text("ID", "The identity that the remote must have"),
    yes: toggle("Trust the identity that the remote shows"),
    as: text("NAME", "What to call a new remote, or a new replica (default: origin)"),
    root: text("DIR", "Keep a bare replica at DIR/NAME, as happens outside any repository"),
    objectFormat: choice(["sha1", "sha256"], "The hash of a new replica (default: sha1)"),
    key,
    token,
    json,
  },
  details: "It can be run again, and changes nothing about what `git fetch` does.",
  example: "waymark hub enable --sessions --yes",
  async run({ args, flags, context, terminal }) {
    const confirm = (question: string): boolean | undefined =>
      flags.yes || terminal.confirm(question);
    const enabled = await inReplica(
      context,
      { ...flags, remote: args.at(0) ?? flags.remote },
      (workspace, where) =>
        enableHub({ ...workspace, token: flags.token }, { ...flags, ...where, confirm }),
    );
    terminal.show(enabled, flags.json, describe);
    demandNoProblems([enabled]);
  },
});

function describe(enabled: Enabled): string {
  const { url, repoId, hub, sessions } = enabled;
  return [
    `Syncing with ${url} (${hub ? "a hub" : "plain git"}${sessions ? ", with sessions" : ""})`,
    repoId ?? "It has no identity yet; `waymark hub init` makes one",
    describeSynced(enabled, "nothing to fetch"),
  ].join("\n");
}
