import { short } from "../../git/hash.ts";
import { switchBranch } from "../../verbs/point/branch.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";

export default command({
  args: "NAME",
  details: "Later saves in this worktree go to that branch. The code is not touched.",
  example: "waymark point switch master",
  run({ args: [name], context, terminal }) {
    const tip = switchBranch(scopeOf(context), name);
    terminal.note(`on Point Branch ${name}${tip ? ` at ${short(tip)}` : ""}`);
  },
});
