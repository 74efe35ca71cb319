import { failure } from "../../errors.ts";
import { short } from "../../git/hash.ts";
import { counted } from "../../text.ts";
import { fetch } from "../../verbs/point/exchange.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json, text } from "../flags.ts";

export default command({
  flags: { remote: text("NAME", "Where to fetch from (default: the code branch's remote)"), json },
  details: "The work tree is not touched. Redactions that others pushed are applied here too.",
  example: "waymark point fetch",
  async run({ flags, context, terminal }) {
    const report = await fetch(scopeOf(context), flags.remote);
    const { remote, branches, added, faults } = report;
    terminal.show(report, flags.json, () =>
      [
        `fetched ${counted(added, "new Point")} from ${remote}`,
        ...branches.map(({ name, tip }) => `  ${remote}/${name} is at ${short(tip)}`),
      ].join("\n"));
    if (faults.length === 0) return;
    throw failure(
      faults.map(({ ref, reason }) => `left out ${ref}: ${reason}`).join("\n"),
      `everything else was fetched; repair or delete those refs on ${remote}`,
    );
  },
});
