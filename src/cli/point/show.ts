import { short } from "../../git/hash.ts";
import type { Item } from "../../harness/adapter.ts";
import { viewEvent } from "../../harness/view.ts";
import { shortened } from "../../point/briefing/passages.ts";
import type { PointEvent } from "../../point/events.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { type ShownPoint, showPoint } from "../../verbs/point/show.ts";
import { command } from "../command.ts";
import { json, toggle } from "../flags.ts";
import { bold, dim, yellow } from "../style.ts";
import { table } from "../table.ts";

const TOOL_CHARACTERS = 2000;

export default command({
  args: "POINT",
  flags: { full: toggle("Do not shorten long tool calls and results"), json },
  example: "waymark point show master",
  run({ args, flags, context, terminal }) {
    const point = showPoint(scopeOf(context), args[0]);
    const events = (): string[] => point.events.flatMap((event) => describe(event, flags.full));
    terminal.show(point, flags.json, () => [header(point), ...events()].join("\n\n"));
  },
});

function header({ id, manifest, branches, replaces, eventCount }: ShownPoint): string {
  const { kind, title, created_at, parents, source, git } = manifest;
  const code = [
    git.branch,
    git.head && `at ${short(git.head)}`,
    git.dirty && "(uncommitted changes)",
  ];
  const facts = [
    ["Point", yellow(id) + (branches.length > 0 ? ` (${branches.join(", ")})` : "")],
    ["Title", bold(title)],
    ["Kind", kind],
    ["Saved", created_at],
    ["Source", [source.agent, source.session].filter(Boolean).join(" ")],
    ["Code", code.filter(Boolean).join(" ")],
    ["Commit", git.commit ?? ""],
    ["Parents", parents.map(short).join(" ")],
    ["Replaces", replaces.map(short).join(" ")],
    ["Events", String(eventCount)],
  ];
  return table(null, facts.filter(([, value]) => value !== ""));
}

function describe(event: PointEvent, full: boolean): string[] {
  const { id, items } = viewEvent(event);
  if (items.length === 0) return [`${bold("other")} ${dim(id)}`];
  return items.flatMap((item) => {
    if (item.kind === "usage") return [];
    const text = "call" in item && !full ? shortened(item.text, TOOL_CHARACTERS) : item.text;
    return `${bold(labelOf(item))} ${dim(id)}\n${text.trimEnd().replace(/^(?=.)/gm, "    ")}`;
  });
}

function labelOf(item: Item): string {
  if (item.kind === "call") return `call ${item.tool}`;
  return item.kind === "result" && item.failed ? "failed" : item.kind;
}
