import { misuse } from "../../errors.ts";
import { short } from "../../git/hash.ts";
import { createBranch, deleteBranch, listBranches } from "../../verbs/point/branch.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json, toggle, withLetter } from "../flags.ts";
import { table } from "../table.ts";

export default command({
  args: "[NAME] [POINT]",
  flags: { delete: withLetter("d", toggle("Delete the name; its Points stay")), json },
  example: "waymark point branch\nwaymark point branch retry-ideas master",
  run({ args: [name, start], flags, context, terminal }) {
    const scope = scopeOf(context);
    if (flags.delete) {
      if (name === undefined || start !== undefined) throw misuse("-d takes one branch name");
      const tip = deleteBranch(scope, name);
      terminal.note(`deleted ${name}, which was at ${short(tip)}`);
      if (flags.json) terminal.json({ name, tip });
    } else if (name !== undefined) {
      terminal.show({ name, tip: createBranch(scope, name, start) }, flags.json, ({ tip }) => tip);
    } else {
      const branches = listBranches(scope);
      const rows = branches.map((
        { name, tip, title, current },
      ) => [`${current ? "*" : " "} ${name}`, short(tip), title]);
      if (rows.length === 0 && !flags.json) terminal.note("there is no Point Branch here yet");
      else terminal.show(branches, flags.json, () => table(null, rows));
    }
  },
});
