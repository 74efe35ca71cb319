import { branchRef } from "../git/refs/name.ts";
import type { Hub } from "../hub/hub.ts";
import { type Budget, ownBudget, repositoryBudget } from "./budget.ts";
import type { Caller } from "./caller.ts";
import { reviewRequirements } from "./document.ts";
import { type Freshness, freshnessOf } from "./freshness.ts";
import { placeOf } from "./place.ts";
import { lacks } from "./rights.ts";
import { COMMAND_RULES, needsPullRequest } from "./rules/commands.ts";
import { ask, type Setting, settingOf } from "./rules/rule.ts";

/** What the door would say to a direct push. */
export interface BranchVerdict {
  readonly push: "allowed" | "refused";
  readonly why: readonly string[];
}

/** What a caller may do, and what their writes will be judged by. Every field is always there. */
export interface Whoami {
  readonly repo: string | null;
  readonly subject: string | null;
  readonly member: boolean;
  /** The one thing that stands between this caller and any write. */
  readonly why: string | null;
  readonly capabilities: readonly string[];
  readonly expiresAt: string | null;
  readonly trust: Freshness | null;
  /** The repository's. */
  readonly budget: Budget | null;
  readonly memberBudget: Budget | null;
  /** Every new commit on a code branch needs a session that produced it. */
  readonly requireProvenance: boolean;
  /** By protected pattern, and then for `(any other ref)`. */
  readonly branches: Readonly<Record<string, BranchVerdict>>;
}

const ANY_OTHER_REF = "(any other ref)";

/** A direct push fails review whoever makes it, so the right to merge is beside the point. */
const { mergeRight: _, ...BEFORE_REVIEW } = COMMAND_RULES;

/** Asks the door's own rules, so the answer and the enforcement cannot drift apart. */
export async function whoami(hub: Hub, caller: Caller): Promise<Whoami> {
  const setting = await settingOf(hub, caller);
  const { trust, rights, policy, now } = setting;
  const { subject } = rights;
  // Of a private repository, a stranger learns only that they are one.
  const mayKnow = caller.kind === "local" || !rights.obstacle || !trust || policy.rules.public;
  const { rules } = policy;
  const freshness = trust && mayKnow ? freshnessOf(trust, rules, now) : null;

  const branches: Record<string, BranchVerdict> = {};
  for (const pattern of mayKnow ? rules.protected.map(branchRef) : []) {
    branches[pattern] = await verdictOn(setting, pattern.replace(/\*$/, "any"));
  }
  const unprotected = { ...policy, rules: { ...rules, protected: [] } };
  branches[ANY_OTHER_REF] = await verdictOn({ ...setting, policy: unprotected }, branchRef("any"));

  const seesUsage = trust !== null && (caller.kind === "local" || !rights.obstacle);
  return {
    repo: trust?.repoId ?? null,
    subject: subject ?? ("subject" in caller ? caller.subject ?? null : null),
    member: subject !== null && !rights.obstacle,
    why: rights.obstacle?.reason ?? policy.fault ?? freshness?.reason ?? null,
    capabilities: rights.capabilities,
    expiresAt: rights.expiresAt,
    trust: freshness,
    budget: seesUsage ? await repositoryBudget(hub, rules) : null,
    memberBudget: seesUsage && subject ? await ownBudget(hub, rules, subject) : null,
    requireProvenance: mayKnow && rules.requireProvenance,
    branches,
  };
}

/** Names the nearest obstacle only: what a branch asks is noise to one who cannot push at all. */
async function verdictOn(setting: Setting, name: string): Promise<BranchVerdict> {
  const command = { ...setting, update: { name, from: "old", to: "new" }, place: placeOf(name) };
  const objection = lacks(setting.rights, "source.push") ?? await ask(BEFORE_REVIEW, command);
  if (objection) return { push: "refused", why: [objection.reason] };
  if (!needsPullRequest(command)) return { push: "allowed", why: [] };
  const asked = reviewRequirements(setting.policy.rules);
  return {
    push: "refused",
    why: [...asked, "a direct push meets none of these; open a pull request"],
  };
}
