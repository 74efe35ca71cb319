import { type PointHookStatus, pointHookStatus } from "../../point/hooks/post_commit.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";

export default command({
  flags: { json },
  example: "waymark point hooks status",
  run({ flags, context, terminal }) {
    terminal.show(pointHookStatus(scopeOf(context).repo), flags.json, describe);
  },
});

function describe({ state, path, line }: PointHookStatus): string {
  return {
    installed: `installed: ${path}`,
    composed: `installed: ${path} calls Waymark`,
    outdated: `out of date: ${path} does not run this Waymark; run \`waymark point hooks install\``,
    foreign: `not installed: ${path} is another program's hook. Add this line to it:\n  ${line}`,
    absent: "not installed; run `waymark point hooks install`",
  }[state];
}
