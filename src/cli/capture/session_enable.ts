import { resolve } from "pathe";
import { notFound } from "../../errors.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { command } from "../command.ts";
import { text, withDefault } from "../flags.ts";
import { setUp, setupFlags } from "./setup.ts";

export default command({
  args: "[REPO]",
  flags: {
    ...setupFlags,
    root: withDefault(text("DIR", "The folder that holds REPO"), "."),
    work: withDefault(text("DIR", "The clone that agents work in"), "."),
  },
  details: "`enable` with a key: --key, else WAYMARK_KEY, else git's user.signingkey.\n" +
    "Sessions are written in REPO if one is named, and otherwise in the clone.",
  example: "waymark session enable --key ~/.ssh/agent-claude",
  async run(call) {
    const { flags: { key, root, work }, args: [repo], context: { cwd } } = call;
    const hub = repo === undefined ? null : { root: resolve(cwd, root), repo };
    using clone = findRepositoryIfAny(resolve(cwd, work), call.context.env);
    if (!clone) {
      throw notFound(
        `${resolve(cwd, work)} is not a clone, so no agent's commits can be captured there`,
        "clone first; then run this same line in the agent's clone, or here with --work DIR",
      );
    }
    await setUp(call, { key, hub }, resolve(cwd, work));
  },
});
