import { short } from "../../git/hash.ts";
import { type Outline, TIME_WIDTH } from "../../point/catalog/outline.ts";
import { branchesByTip, logPoints, outlinePoints } from "../../verbs/point/log.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { count, json, toggle, withLetter } from "../flags.ts";
import { cyan, dim, yellow } from "../style.ts";
import type { Terminal } from "../terminal.ts";
import { drawGraph } from "./graph.ts";

const LINES_AT_A_TIME = 256;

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
    const scope = scopeOf(context);
    const range = { tips: args, all: flags.all, limit: flags.limit };
    if (flags.json) return terminal.json(logPoints(scope, range).items);

    const points = outlinePoints(scope, range);
    const branches = branchesByTip(scope.repo);
    const lineOf = (point: Outline): string =>
      describe(point, branches.get(point.id), terminal.interactive);
    const lines = flags.graph
      ? drawGraph(points.map((point) => ({ ...point, text: lineOf(point) }))).values()
      : points.map(lineOf);
    if (printAll(lines, terminal) || flags.limit === 0) return;
    terminal.note("no Points; save one with `waymark point save`, or run `waymark point fetch`");
  },
});

/** Prints some lines at a time, so that a long log starts at once. False if there were none. */
function printAll(lines: Iterable<string>, terminal: Terminal): boolean {
  let batch: string[] = [];
  for (const line of lines) {
    if (batch.length === LINES_AT_A_TIME) {
      terminal.print(batch.join("\n"));
      batch = [];
    }
    batch.push(line);
  }
  if (batch.length > 0) terminal.print(batch.join("\n"));
  return batch.length > 0;
}

/** Styles that a pipe would only drop again are a good part of the cost of a long log. */
function describe(point: Outline, branches: string[] | undefined, isStyled: boolean): string {
  const { id, heading, title } = point;
  const words = branches ? `${cyan(`(${branches.join(", ")}) `)}${title}` : title;
  if (!isStyled) return `${short(id)}  ${heading}  ${words}`;
  const time = dim(heading.slice(0, TIME_WIDTH));
  return `${yellow(short(id))}  ${time}${heading.slice(TIME_WIDTH)}  ${words}`;
}
