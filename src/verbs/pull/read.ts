import { Quarantine } from "../../git/objects/quarantine.ts";
import type { Repository } from "../../git/repository.ts";
import type { PullFilter } from "../../hub/index/filters.ts";
import type { Page, PageRequest } from "../../hub/index/search.ts";
import { type ListedPull, type Pull, pullAt } from "../../hub/kinds/pull.ts";
import { type TimelineEvent, timelineOf } from "../../hub/timeline.ts";
import { blockersOf } from "../../policy/blockers.ts";
import { readRules, type Rules } from "../../policy/document.ts";
import type { Objection } from "../../policy/verdict.ts";
import { findTrustOrWarn, resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { baseTip } from "./branches.ts";
import { planMerge } from "./plan.ts";

export interface Mergeable {
  readonly ok: boolean;
  readonly reasons: readonly string[];
}

/** A pull request in a listing. Whether it conflicts with its base is left to `showPull`. */
export interface PullSummary
  extends Pick<Pull, "id" | "title" | "state" | "base" | "head" | "author" | "at"> {
  readonly approvals: number;
  readonly threads: number;
  readonly unresolvedThreads: number;
  /** Of every head. */
  readonly checks: number;
  /** Of the present head. */
  readonly passedChecks: number;
  readonly mergeable: Mergeable;
}

export interface PullView extends Pull {
  readonly mergeable: Mergeable;
  /** What still blocks the merge, each with the way forward. */
  readonly blockers: readonly Objection[];
  /** Every record of its log, with the id that `redact` takes. */
  readonly events: readonly TimelineEvent[];
}

/** A page of pull requests. */
export async function listPulls(
  workspace: Workspace,
  request: PullFilter & PageRequest = {},
): Promise<Page<PullSummary>> {
  await findTrustOrWarn(workspace);
  const rules = readRules(workspace.repo);
  const items: PullSummary[] = [];
  const { nextCursor } = await workspace.hub.pulls({
    ...request,
    each: (pulls) => items.push(...pulls.map((pull) => summaryOf(pull, rules))),
  });
  return { items, nextCursor };
}

/** One pull request in full. */
export async function showPull(workspace: Workspace, prefix: string): Promise<PullView> {
  const { repo, hub, context } = workspace;
  const log = (await hub.logOf("pr", await resolveId(workspace, "pr", prefix)))!;
  const pull = pullAt(log.state, await hub.requireTrust(), context.now());
  const blockers = [...blockersOf(pull, readRules(repo)), ...await conflictsOf(repo, pull)];
  return { ...pull, mergeable: mergeableOf(blockers), blockers, events: timelineOf(log) };
}

async function conflictsOf(repo: Repository, pull: Pull): Promise<Objection[]> {
  const { head, state, base } = pull;
  if (state !== "open" || head === null) return [];
  using objects = new Quarantine(repo);
  const plan = await planMerge({ ...repo, objects }, { ...pull, head }, baseTip(repo, base));
  return plan.kind === "blocked" ? [plan.objection] : [];
}

function summaryOf(pull: ListedPull, rules: Rules): PullSummary {
  const { id, title, state, base, head, author, at } = pull;
  return {
    id,
    title,
    state,
    base,
    head,
    approvals: pull.approvals.length,
    threads: pull.threads.length,
    checks: pull.checks.length,
    unresolvedThreads: pull.threads.filter(({ resolved }) => !resolved).length,
    passedChecks: pull.headChecks.filter(({ status }) => status === "success").length,
    mergeable: mergeableOf(blockersOf(pull, rules)),
    author,
    at,
  };
}

function mergeableOf(blockers: readonly Objection[]): Mergeable {
  return { ok: blockers.length === 0, reasons: blockers.map(({ reason }) => reason) };
}
