/** The rules for code branches, tags and any other ref that is the user's own. */
import { type Oid, short } from "../../git/hash.ts";
import { clashWith } from "../../git/refs/store.ts";
import { commitsBetween, isAncestor } from "../../git/walk.ts";
import { isProtected } from "../document.ts";
import { placeOf } from "../place.ts";
import { can, lacks } from "../rights.ts";
import { type Objection, refuse } from "../verdict.ts";
import { needsPullRequest } from "./commands.ts";
import type { Change, Rule, RuleList } from "./rule.ts";

const BRANCHES = "refs/heads/";

export const roomForName: Rule<Change> = ({ refs, update: { name, from } }) => {
  const clash = from === null && clashWith(refs, name);
  if (clash) return refuse(`${name} cannot exist beside ${clash}`, "choose another name");
};

export const holdsCommit: Rule<Change> = ({ place, repo, to }) => {
  const type = repo.objects.header(to)?.type;
  if (type === undefined) return refuse(`object ${to} is missing`, "send it with the push");
  if (type === "commit" || place === "other") return;
  return refuse(`${short(to)} is a ${type}, and a branch holds a commit`, "push it as a tag");
};

const noForce: Rule<Change> = (change) => {
  const { policy, rights, update: { name } } = change;
  const isKept = isProtected(policy.rules, name);
  if ((!isKept && can(rights, "source.force-push")) || isFastForward(change)) return;
  if (isKept) {
    return refuse(`${name} is protected, and cannot be forced`, "build on its tip instead");
  }
  return refuse(
    `${name} would lose commits, and ${lacks(rights, "source.force-push")!.reason}`,
    "fetch and merge first, or push under a new name",
  );
};

/** `hub.merge` alone moves a branch too, but only as a pull request's merge. */
const pullRequest: Rule<Change> = async (change) => {
  const mayPush = can(change.rights, "source.push");
  if (mayPush && !needsPullRequest(change)) return;
  const { objectionToMerge } = await import("./merge.ts");
  const objection = await objectionToMerge(change);
  return needsPullRequest(change) ? objection : objection && lacks(change.rights, "source.push");
};

const requireProvenance: Rule<Change> = async (change) => {
  const { caller, place, policy, repo, to, trust, update } = change;
  if (!policy.rules.requireProvenance || place !== "branch") return;
  if (trust === null || caller.kind === "replica") return;
  const { provenanceFinder } = await import("../provenance.ts");
  const provenanceOf = provenanceFinder(change.hub, repo);

  async function firstObjection(known: readonly Oid[]): Promise<Objection | undefined> {
    for (const commit of commitsBetween(repo, [to], known)) {
      const provenance = await provenanceOf(commit);
      if (provenance.status === "missing") return provenance.objection;
    }
  }

  // Most pushes are settled by their own branch or the default one, without a look at the others.
  const own = update.from ? [update.from] : [];
  const near = update.from ? own : knownTips(change, repo.refs.target("HEAD") ?? BRANCHES);
  if (near.length > 0 && !await firstObjection(near)) return;
  return await firstObjection([...knownTips(change, BRANCHES), ...own]);
};

/**
 * Only code branches make a commit known, as nothing else answers to `requireProvenance`. Where a
 * local verb runs, stock git writes branches with no door, so it trusts only a hub's protected ones.
 */
function knownTips({ caller, policy, repo }: Change, prefix: string): Oid[] {
  const isTrusted = (name: string): boolean =>
    caller.kind !== "local" || (repo.workTree === null && isProtected(policy.rules, name));
  return repo.refs.list(prefix)
    .filter(({ name }) => placeOf(name) === "branch" && isTrusted(name))
    .map(({ id }) => id);
}

/** Whether the ref keeps all that it had. A tag that moves at all does not. */
export function isFastForward({ repo, to, update: { name, from } }: Change): boolean {
  if (from === null || from === to) return true;
  if (name.startsWith("refs/tags/")) return false;
  const areCommits = name.startsWith(BRANCHES) ||
    [from, to].every((id) => repo.objects.header(id)?.type === "commit");
  return areCommits && isAncestor(repo, from, to);
}

export const SOURCE_RULES: RuleList<Change> = {
  roomForName,
  holdsCommit,
  noForce,
  pullRequest,
  requireProvenance,
};
