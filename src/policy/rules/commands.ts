/** The rules that need no objects, so that a push can be refused before its pack is read. */
import { MAX_CLOCK_SKEW_MS } from "../../hub/limits.ts";
import { MEMORY_REF } from "../../hub/names.ts";
import { isProtected, REPAIR_POLICY, requiresReview, reviewRequirements } from "../document.ts";
import { freshnessOf } from "../freshness.ts";
import { isHubPlace } from "../place.ts";
import { can, canCarry, lacks } from "../rights.ts";
import { refuse } from "../verdict.ts";
import type { Command, Rule, RuleList } from "./rule.ts";

const knownName: Rule<Command> = ({ place, update: { name } }) => {
  if (place !== "reserved") return;
  if (name === MEMORY_REF) {
    return refuse(
      "memory is never taken from a push, as nobody signs it",
      "push the sessions; each replica runs `waymark memory distill` on its own",
    );
  }
  return refuse(`${name} is not a name that a ref may have here`, "choose another name");
};

/** A symbolic ref would move, or delete, another ref than the one that was judged. */
const notSymbolic: Rule<Command> = ({ refs, update: { name } }) => {
  const target = refs.target(name);
  if (target) return refuse(`${name} only stands for ${target}`, `push to ${target}`);
};

/**
 * Git looks a short name up among the tags before the branches, so `git pull origin main` would
 * bring a tag of that name. A ref under `refs/replace/` makes git show one object for another.
 */
const noImpostor: Rule<Command> = ({ place, policy: { rules }, refs, rights, update }) => {
  const { name, to } = update;
  if (place !== "other" || to === null || can(rights, "repo.admin")) return;
  if (name.startsWith("refs/replace/") && rules.protected.length > 0) {
    return refuse(
      `${name} would change what git shows of a protected ref`,
      "have an admin push it",
    );
  }
  const branch = name.replace(/^refs\/(tags\/)?(origin\/)?/, "refs/heads/");
  if (!isProtected(rules, branch) || refs.get(branch) === null) return;
  return refuse(`git would take ${name} for the protected ${branch}`, "choose another name");
};

/** A local user needs no standing to deliver records: a root quorum has none, for one. */
const member: Rule<Command> = ({ caller, place, rights }) => {
  if (caller.kind === "local" && isHubPlace(place)) return;
  return rights.obstacle ?? undefined;
};

const capability: Rule<Command> = ({ caller, place, rights, update }) => {
  if (isHubPlace(place)) {
    return caller.kind === "local" || canCarry(rights) ? undefined : lacks(rights, "source.push");
  }
  if (update.to === null) return lacks(rights, "source.delete");
  // Whether it really is a merge is seen once the objects are here.
  if (place === "branch" && can(rights, "hub.merge")) return;
  return lacks(rights, "source.push");
};

const readableRules: Rule<Command> = ({ caller, place, policy: { fault } }) => {
  if (fault === null || place === "policy" || caller.kind === "replica") return;
  return refuse(`the repository's rules cannot be read: ${fault}`, REPAIR_POLICY);
};

/** The trust log and the rules stay writable, or nobody could recover. */
const freshTrust: Rule<Command> = ({ caller, place, trust, policy, now }) => {
  if (trust === null || place === "trust" || place === "policy" || caller.kind === "replica") {
    return;
  }
  const reason = freshnessOf(trust, policy.rules, now)?.reason;
  if (reason) return refuse(reason, "an admin can run `waymark hub checkpoint`");
};

/** A slow clock must not revive a grant that had run out when the members last changed. */
const credibleClock: Rule<Command> = ({ caller, rights: { expiresAt }, trust, now }) => {
  if (caller.kind !== "local" || expiresAt === null) return;
  const changed = trust?.changedAt;
  if (!changed || changed < expiresAt) return;
  if (Date.parse(changed) - now.getTime() <= MAX_CLOCK_SKEW_MS) return;
  return refuse(
    `this machine's clock (${now.toISOString()}) is behind the trust log (${changed}), ` +
      `and this key's grant expired at ${expiresAt}`,
    "set the clock, and have the grant renewed",
  );
};

const fixedGenesis: Rule<Command> = ({ place, trust }) => {
  if (place !== "genesis" || trust === null) return;
  return refuse(
    `this repository already has the identity ${trust.repoId}, which never changes`,
    "change its root keys with `waymark hub roots`, or make a new repository",
  );
};

const noDeletion: Rule<Command> = ({ place, policy, rights, update: { name, to } }) => {
  if (to !== null) return;
  if (isHubPlace(place)) {
    return refuse(`${name} only grows, and cannot be deleted`, "close or redact what it holds");
  }
  if (place === "point") {
    if (can(rights, "repo.admin")) return;
    return refuse("only an admin may delete a Point ref", "ask a holder of repo.admin");
  }
  if (isProtected(policy.rules, name)) {
    return refuse(`${name} is protected, and cannot be deleted`, "see `waymark hub policy show`");
  }
};

const mergeRight: Rule<Command> = (command) => {
  const { policy, rights, update: { name } } = command;
  if (!needsPullRequest(command) || can(rights, "hub.merge")) return;
  return refuse(
    `${name} moves only by pull request (${reviewRequirements(policy.rules).join(", ")}), ` +
      `and ${lacks(rights, "hub.merge")!.reason}`,
    "push another branch, and run `waymark pr open`",
  );
};

/** With no members there can be no reviews, and only the rules on force and deletion hold. */
export function needsPullRequest({ caller, place, trust, policy, update }: Command): boolean {
  return place === "branch" && trust !== null && caller.kind !== "replica" &&
    requiresReview(policy.rules, update.name);
}

/** Who is it; what do they hold; is such a change allowed now. */
export const COMMAND_RULES: RuleList<Command> = {
  member,
  knownName,
  capability,
  notSymbolic,
  noImpostor,
  readableRules,
  freshTrust,
  credibleClock,
  fixedGenesis,
  noDeletion,
  mergeRight,
};
