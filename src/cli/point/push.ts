import { short } from "../../git/hash.ts";
import { shortName } from "../../point/refs.ts";
import { push } from "../../verbs/point/exchange.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json, text, toggle } from "../flags.ts";

const OUTCOMES = {
  created: "new",
  advanced: "moved forward",
  merged: "merged with what others pushed",
  unchanged: "already up to date",
};

export default command({
  args: "[POINT]",
  flags: {
    remote: text("NAME", "Where to push (default: where the code branch is pushed)"),
    withCode: toggle("Push the code branch too: the remote gets both or neither"),
    codeBranch: text("NAME", "The branch that HEAD goes to (default: its own, or the CI job's)"),
    allowDefault: toggle(
      "Push Points alone to an empty forge, which makes them its default branch",
    ),
    json,
  },
  details: "A remote branch that has diverged is united with this one by a merge Point.\n" +
    "Nothing is ever forced, and code is never merged.",
  example: "waymark point push --with-code",
  async run({ args: [name], flags, context, terminal }) {
    const pushed = await push(scopeOf(context), { ...flags, name });
    const { remote, ref, point, outcome, code } = pushed;
    terminal.show(pushed, flags.json, () =>
      [
        `${remote}: ${shortName(ref)} is at ${short(point)} (${OUTCOMES[outcome]})`,
        ...code ? [`${remote}: code branch ${code.branch} is at ${short(code.commit)}`] : [],
      ].join("\n"));
  },
});
