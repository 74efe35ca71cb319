import { findRepositoryIfAny } from "../../git/discover.ts";
import { forgetHub } from "../../verbs/sync/status.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";

export default command({
  args: "[URL]",
  flags: { json },
  details: "Do this only when its operator confirms that the repository was replaced.",
  example: "waymark hub forget https://hub.example.com/project",
  run({ args, flags, context, terminal }) {
    using repo = findRepositoryIfAny(context.cwd, context.env);
    terminal.show(
      forgetHub(context, repo, args.at(0)),
      flags.json,
      ({ url, forgotten }) => forgotten ? `Dropped the pin of ${url}` : `${url} had no pin`,
    );
  },
});
