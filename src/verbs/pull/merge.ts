import { refusal } from "../../errors.ts";
import { listFolder } from "../../files.ts";
import { encodeCommit, signatureHeader, writeCommit } from "../../git/commit.ts";
import { type Oid, short } from "../../git/hash.ts";
import { userIdentity } from "../../git/identity.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { keepNewPacks } from "../../git/pack/keep.ts";
import { branchName } from "../../git/refs/name.ts";
import { isGitDir, openRepository, type Repository } from "../../git/repository.ts";
import { commitsBetween } from "../../git/walk.ts";
import type { Pull } from "../../hub/kinds/pull.ts";
import { isUuid, logRef } from "../../hub/names.ts";
import { blockersOf, together } from "../../policy/blockers.ts";
import { readRules, requiresReview, type Rules } from "../../policy/document.ts";
import { demand } from "../../policy/rights.ts";
import { sessionTrailers } from "../../policy/trailers.ts";
import { errorOf } from "../../policy/verdict.ts";
import { fetchRecord } from "../../sync/upstream.ts";
import { stage } from "../append.ts";
import { resolveId } from "../lookup.ts";
import { localCaller, writeSettled, type Written } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { fetchBase } from "./branches.ts";
import { planMerge, type Strategy } from "./plan.ts";
import { headOf } from "./propose.ts";

export interface Merged extends Written {
  readonly pr: string;
  readonly base: string;
  /** Where the base is now. */
  readonly commit: Oid;
  /** The commit of the `pr.merged` record. */
  readonly event: Oid;
}

export interface MergeOptions {
  /** Merge only if this is still the head. */
  readonly head?: string;
  /** It matters only where the base has moved: every strategy fast-forwards alike. */
  readonly strategy?: Strategy;
}

type ReadyPull = Pull & { readonly head: Oid };

/**
 * Moves the base and records the merge, both or neither: by fast-forward, or by a signed merge commit.
 * In a clone that syncs, it is the remote's branch that moves.
 */
export async function mergePull(
  workspace: Workspace,
  prefix: string,
  { head: revision, strategy = "recursive" }: MergeOptions = {},
): Promise<Merged> {
  const { repo, hub, context } = workspace;
  const caller = await localCaller(workspace);
  const pr = await resolveId(workspace, "pr", prefix);
  const ref = logRef("pr", pr);

  using _kept = keepNewPacks(repo);
  const { tracking, ...merged } = await writeSettled(workspace, caller, [ref], async (objects) => {
    await demand(hub, caller, "hub.merge");
    const pull = await readyPull(workspace, pr, revision);
    const { base, head } = pull;
    const remote = await fetchBase(workspace, base, head);
    const tip = remote ? remote.tip : repo.refs.get(base);
    const plan = await planMerge({ ...repo, objects }, pull, tip, strategy);
    if (plan.kind === "blocked") throw errorOf(plan.objection);
    if (plan.kind === "merge" && strategy !== "recursive") demandMayDropSide(readRules(repo), base);
    const moves = plan.kind !== "contained";
    if (remote) await fetchSessions(workspace, head, tip);
    else if (moves) demandNotCheckedOut(repo, base);

    const mergeCommit = plan.kind === "merge"
      ? await writeMergeCommit(workspace, objects, pull, plan.tree, tip!)
      : head;
    const target = { ref, from: pull.tip, trust: await hub.requireTrust(), now: context.now() };
    const drafts = [{ type: "pr.merged", head, mergeCommit, baseCommit: tip } as const];
    const record = await stage(objects, target, drafts, [await workspace.signer()]);
    const updates = [
      ...record.updates,
      ...moves ? [{ name: base, from: tip, to: mergeCommit }] : [],
    ];
    const commit = moves ? mergeCommit : tip!;
    return { pr, base, commit, event: record.commit!, updates, tracking: remote?.tracking };
  });
  if (tracking) {
    repo.refs.update([{ name: tracking, from: repo.refs.get(tracking), to: merged.commit }]);
  }
  return merged;
}

/** The pull request, if its log has all that a merge needs and it still proposes `revision`. */
export async function readyPull(
  { repo, hub }: Workspace,
  id: string,
  revision?: string,
): Promise<ReadyPull> {
  const pull = (await hub.pull(id))!;
  const objection = together(blockersOf(pull, readRules(repo)));
  if (objection) throw refusal(`cannot merge: ${objection.reason}`, objection.hint);
  const head = headOf(repo, pull, revision);
  if (head === pull.head) return { ...pull, head };
  throw refusal(
    `the pull request now proposes ${short(pull.head!)}, not ${short(head)}`,
    `look at it again with \`waymark pr show ${id}\``,
  );
}

/** The door would refuse it too, but could not say that the strategy is the cause. */
function demandMayDropSide(rules: Rules, base: string): void {
  if (!requiresReview(rules, base) && !rules.requireProvenance) return;
  throw refusal(
    `the rules let ${branchName(base)} take only a merge that keeps the changes of both sides`,
    "leave out --strategy, or merge with git on the branch and run `waymark pr update`",
  );
}

async function writeMergeCommit(
  workspace: Workspace,
  objects: ObjectStore,
  { id, title, head }: ReadyPull,
  tree: Oid,
  tip: Oid,
): Promise<Oid> {
  const identity = userIdentity(workspace.repo, workspace.context.now());
  const commit = {
    tree,
    parents: [tip, head],
    author: identity,
    committer: identity,
    message: `Merge: ${title.replace(/[\s\0]+/g, " ").trim()}\n\nPull-Request: ${id}\n`,
  };
  const signature = await (await workspace.signer()).sign(encodeCommit(commit), "git");
  const header = [signatureHeader(objects.hash), signature.trimEnd()] as const;
  return writeCommit(objects, { ...commit, extra: [header] });
}

/** A clone may hold no sessions at all, and its own door wants those of the commits it merges. */
async function fetchSessions(workspace: Workspace, head: Oid, tip: Oid | null): Promise<void> {
  if (!readRules(workspace.repo).requireProvenance) return;
  const commits = commitsBetween(workspace.repo, [head], tip ? [tip] : []);
  const sessions = new Set(commits.flatMap(({ message }) => sessionTrailers(message)));
  for (const id of sessions) if (isUuid(id)) await fetchRecord(workspace, "session", id);
}

/** Moving a branch under a work tree would make that look as if it undid the merge. */
function demandNotCheckedOut({ commonDir, config, env }: Repository, base: string): void {
  const linked = listFolder(`${commonDir}/worktrees`)
    .map(({ name }) => `${commonDir}/worktrees/${name}`).filter(isGitDir);
  const isOnBase = (gitDir: string): boolean => {
    using tree = openRepository(gitDir, { env });
    return tree.refs.target("HEAD") === base;
  };
  if (!(config.boolean("core.bare") ? linked : [commonDir, ...linked]).some(isOnBase)) return;
  throw refusal(
    `${branchName(base)} is checked out, and Waymark never changes a work tree`,
    "switch to another branch first, or merge on a remote with `waymark hub enable`",
  );
}
