import { short } from "../../git/hash.ts";
import { type LogEntry, logPoints } from "../../verbs/point/log.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { count, json, toggle, withLetter } from "../flags.ts";
import { cyan, dim, yellow } from "../style.ts";
import { drawGraph } from "./graph.ts";

export default command({
  args: "[POINT...]",
  flags: {
    all: toggle("List every Point, fetched and detached ones too"),
    graph: toggle("Draw how the Points descend from one another"),
    limit: withLetter("n", count("List only the newest N")),
    json,
  },
  example: "waymark point log --all --graph",
  run({ args, flags, context, terminal }) {
    const { items } = logPoints(scopeOf(context), {
      tips: args,
      all: flags.all,
      limit: flags.limit,
    });
    if (flags.json) return terminal.json(items);
    if (items.length === 0) return terminal.note("no Points; save one with `waymark point save`");
    const nodes = items.map((item) => (
      { id: item.id, parents: item.manifest.parents, text: describe(item) }
    ));
    terminal.print((flags.graph ? drawGraph(nodes) : nodes.map(({ text }) => text)).join("\n"));
  },
});

function describe({ id, manifest, branches }: LogEntry): string {
  const { kind, title, created_at, git } = manifest;
  const names = branches.length > 0 ? cyan(`(${branches.join(", ")}) `) : "";
  const what = (git.commit ? `${kind} ${short(git.commit)}` : kind).padEnd(14);
  const when = created_at.slice(0, 16).replace("T", " ");
  return `${yellow(short(id))}  ${dim(when)}  ${what}  ${names}${title}`.replaceAll("\n", " ");
}
