import { pointHookStatus, uninstallPointHook } from "../../point/hooks/post_commit.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";

export default command({
  example: "waymark point hooks uninstall",
  run({ context, terminal }) {
    const { repo } = scopeOf(context);
    terminal.print(uninstallPointHook(repo) ? "removed the hook" : "the hook was not installed");
    const { state, path } = pointHookStatus(repo);
    if (state === "composed") context.warn(`${path} still calls Waymark, and was left as it is`);
  },
});
