import { mergePoints } from "../../verbs/point/branch.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { text } from "../flags.ts";

export default command({
  args: "POINT...",
  flags: { title: text("TEXT", "The merge Point's title") },
  details: "Conversations do not conflict: a merge Point only has them all as its parents.",
  example: "waymark point merge retry-ideas",
  async run({ args, flags, context, terminal }) {
    const { branch, point, outcome } = await mergePoints(scopeOf(context), args, flags.title);
    if (outcome === "unchanged") terminal.note(`${branch} already holds that`);
    if (outcome === "advanced") terminal.note(`${branch} moved forward; no merge Point was needed`);
    terminal.print(point);
  },
});
