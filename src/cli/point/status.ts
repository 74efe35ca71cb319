import { short } from "../../git/hash.ts";
import { counted } from "../../text.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { type PointStatus, pointStatus } from "../../verbs/point/status.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { table } from "../table.ts";

export default command({
  flags: { json },
  example: "waymark point status",
  run({ flags, context, terminal }) {
    terminal.show(pointStatus(scopeOf(context)), flags.json, describe);
  },
});

function describe({ branch, tip, parents, remotes, waiting, pending, hook }: PointStatus): string {
  return table(null, [
    ["Branch", `${branch} ${tip ? `at ${short(tip)}` : "(nothing saved here yet)"}`],
    ...parents.map(({ id, title }) => ["Parent", `${short(id)} ${title}`]),
    ...remotes.map(({ remote, ahead, behind }) => [
      "Remote",
      `${remote}: ${ahead + behind === 0 ? "the same" : `${ahead} to push, ${behind} to take in`}`,
    ]),
    ...waiting.map(({ agent, session, events }) => [
      "Waiting",
      `${counted(events, "event")} of ${agent} ${session}`,
    ]),
    ...pending.map(({ tree, unmatched }) =>
      unmatched
        ? ["Unmatched", "a capture missed its commit; `point save` keeps it"]
        : ["Pending", `a capture waits for a commit of tree ${short(tree)}`]
    ),
    ["Hook", hook],
  ]);
}
