/** Whether a branch's move is the merge of pull requests that have all that the rules ask. */
import { readCommit } from "../../git/commit.ts";
import { type Oid, short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import { type Pull, pullAt } from "../../hub/kinds/pull.ts";
import { logRef, parseLogRef } from "../../hub/names.ts";
import { together, unmetRequirements } from "../blockers.ts";
import { isPlainMerge } from "../merge/trees.ts";
import { type Objection, refuse } from "../verdict.ts";
import type { Change } from "./rule.ts";

/**
 * The branch may move to a pull request's head, or to the merge of its tip with that head. A replica
 * that lags may take several such steps at once, where each is on record as merged.
 */
export async function objectionToMerge(change: Change): Promise<Objection | undefined> {
  const { repo, update: { name, from } } = change;
  for (let step = change.to; step !== from;) {
    const commit = readCommit(repo.objects, step);
    const [tip, merged] = commit.parents;
    const isLast = step === change.to;
    const proposed = (pull: Pull): boolean => isLast && pull.state === "open";
    const recorded = (pull: Pull): boolean => pull.mergeCommit === step;

    const direct = await readyPull(change, step, (pull) => recorded(pull) || proposed(pull));
    if (direct === "ready") return undefined;
    const byMerge = commit.parents.length === 2 &&
      await readyPull(change, merged, (pull) => recorded(pull) || (proposed(pull) && tip === from));
    if (byMerge !== "ready") {
      return direct || byMerge || refuse(
        `${name} moves only by pull request, and no open one proposes ${short(step)}`,
        `push it to another branch, and run \`waymark pr open --base ${branchName(name)}\``,
      );
    }
    if (!isPlainMerge(repo, commit)) {
      return refuse(
        `${short(step)} is not what merging ${short(merged)} into ${short(tip)} gives`,
        "let `waymark pr merge` make the merge, or propose this commit as the new head",
      );
    }
    step = tip;
  }
}

/** Of the pull requests with this head that `fit`: whether one is ready, or why the first is not. */
async function readyPull(
  change: Change,
  head: Oid,
  fits: (pull: Pull) => boolean,
): Promise<"ready" | Objection | undefined> {
  const { notes, policy, trust, now } = change;
  let objection: Objection | undefined;
  for await (const pull of pullsOf(change, head)) {
    if (!fits(pull)) continue;
    const ref = logRef("pr", pull.id);
    // A merge that arrives with the move is being decided now, so a lapsed approval is none.
    const asJudged = notes.tips.has(ref) ? pullAt({ ...pull, state: "open" }, trust!, now) : pull;
    const unmet = together(unmetRequirements(asJudged, policy.rules));
    if (!unmet) {
      if (!notes.tips.has(ref)) notes.premises.set(ref, pull.tip);
      return "ready";
    }
    objection ??= unmet;
  }
  return objection;
}

/**
 * Each as the batch leaves it. Those that it moves come first, so that `pr merge` never waits for
 * the index.
 */
async function* pullsOf({ hub, notes, update }: Change, head: Oid): AsyncGenerator<Pull> {
  async function* fitting(ids: readonly string[]): AsyncGenerator<Pull> {
    for (const id of ids) {
      const pull = await hub.pull(id);
      if (pull?.head === head && pull.base === update.name) yield pull;
    }
  }
  const moved = [...notes.tips.keys()].map(parseLogRef);
  yield* fitting(moved.flatMap((name) => name?.kind === "pr" ? name.id : []));
  yield* fitting((await hub.pulls({ base: update.name, head })).items.map(({ id }) => id));
}
