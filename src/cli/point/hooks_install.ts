import { installPointHook } from "../../point/hooks/post_commit.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";

export default command({
  details: "It goes where core.hooksPath says. Another program's hook is never overwritten: the\n" +
    "line to add to it is shown instead.",
  example: "waymark point hooks install",
  run({ context, terminal }) {
    const { state, path } = installPointHook(scopeOf(context).repo);
    terminal.print(state === "composed" ? `${path} already calls Waymark` : `installed ${path}`);
  },
});
