import { short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import { isVoid } from "../../hub/kinds/pull.ts";
import { oneLine } from "../../text.ts";
import { listPulls, type PullSummary } from "../../verbs/pull/read.ts";
import { count, json, text, toggle } from "../flags.ts";
import { hubCommand, readFlags, showEither } from "../hub_flags.ts";
import { dim, green, yellow } from "../style.ts";
import { table } from "../table.ts";

export default hubCommand({
  flags: {
    all: toggle("Closed and merged ones too"),
    base: text("BRANCH", "Only those for this branch"),
    limit: count("Only the newest N"),
    ...readFlags,
    json,
  },
  example: "waymark pr list --base main",
  async run({ workspace, flags: { all, base, limit, json }, terminal }) {
    const state = all ? undefined : "open";
    const { items } = await listPulls(workspace, { state, base, limit, order: "newest" });
    showEither(terminal, json, items.toReversed(), describe);
  },
});

function describe(pulls: readonly PullSummary[]): string {
  if (pulls.length === 0) return "No pull requests. Open one with `waymark pr open --title TEXT`.";
  return table(
    ["PR", "STATE", "BASE", "HEAD", "APPROVALS", "CHECKS", "THREADS", "TITLE"],
    pulls.map((pull) => [
      pull.id,
      stateOf(pull),
      branchName(pull.base),
      short(pull.head ?? ""),
      String(pull.approvals),
      `${pull.passedChecks} passed`,
      `${pull.unresolvedThreads} open`,
      oneLine(pull.title, 60),
    ]),
  );
}

function stateOf({ state, base, mergeable }: PullSummary): string {
  if (state !== "open") return dim(state);
  if (isVoid({ base })) return dim("void");
  return mergeable.ok ? green("ready") : yellow("waiting");
}
