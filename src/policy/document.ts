import * as z from "zod/mini";
import { readSnapshot, snapshotAt, writeSnapshot } from "../cache/snapshot.ts";
import { failure, foreseen } from "../errors.ts";
import { readCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { branchRef } from "../git/refs/name.ts";
import type { Repository } from "../git/repository.ts";
import { entryAt } from "../git/tree.ts";
import { POLICY_REF } from "../hub/names.ts";
import { parseJson } from "../json.ts";
import { once } from "../once.ts";
import { scanSettings } from "../secrets/settings.ts";
import { MAX_POLICY_BYTES } from "./limits.ts";

export const POLICY_FILE = "policy.json";
export const REPAIR_POLICY = "a holder of policy.write can run `waymark hub policy set --reset`";

/** A repository's rules. Each has a default, under which it asks for nothing. */
export const rulesSchema = once(() => {
  const whole = z.int().check(z.minimum(0));
  const count = z._default(whole, 0);
  const names = z._default(z.array(z.string().check(z.minLength(1))), []);
  const flag = z._default(z.boolean(), false);
  return z.object({
    /** Refs that are never forced or deleted. A final `*` makes a prefix. */
    protected: names,
    requiredApprovals: count,
    requiredChecks: names,
    requireResolvedThreads: flag,
    requirePullRequest: flag,
    requireProvenance: flag,
    maxTrustAgeSeconds: count,
    /** The repository's budget; 0 is none. */
    maxUsageTokens: count,
    usageWindowSeconds: count,
    /** Budgets by fingerprint; `*` is that of each member who is not named. */
    memberUsageTokens: z._default(z.record(z.string(), whole), {}),
    /** Refuse new sessions and claims from whoever has spent a budget. */
    enforceBudgets: flag,
    public: flag,
    secrets: z._default(scanSettings(), {}),
  });
});

export type Rules = z.infer<ReturnType<typeof rulesSchema>>;

/** What the schema makes of an empty file, spelled out so that a repository with none builds no schema. */
export const DEFAULT_RULES: Rules = {
  protected: [],
  requiredApprovals: 0,
  requiredChecks: [],
  requireResolvedThreads: false,
  requirePullRequest: false,
  requireProvenance: false,
  maxTrustAgeSeconds: 0,
  maxUsageTokens: 0,
  usageWindowSeconds: 0,
  memberUsageTokens: {},
  enforceBudgets: false,
  public: false,
  secrets: {},
};

/** Fields that this version does not know are kept, for the version that does. */
const documentSchema = once(() => z.looseObject({ version: z.literal(1), ...rulesSchema().shape }));

/** The rules as stored at one commit. */
export interface Policy {
  /** `null` where none were ever set. */
  readonly commit: Oid | null;
  readonly rules: Rules;
  /** The whole file, with any fields beside the rules. */
  readonly document: Readonly<Record<string, unknown>>;
  /** Why the file will not parse. The door then refuses everything but its repair. */
  readonly fault: string | null;
}

const NO_POLICY: Policy = { commit: null, rules: DEFAULT_RULES, document: {}, fault: null };

/** Raise it when the schema or the form of `Policy` changes. */
const FORM = 1;

/** A server asks on every request, and the rules seldom change. */
const lastRead = new WeakMap<ObjectStore, Policy>();

type Source = Pick<Repository, "refs" | "objects" | "commonDir">;

/** The rules in force. */
export function readPolicy(repo: Source): Policy {
  const { refs, objects } = repo;
  const commit = refs.get(POLICY_REF);
  if (commit === null) return NO_POLICY;
  const known = lastRead.get(objects);
  if (known?.commit === commit) return known;

  const snapshot = snapshotAt(repo, "policy", [FORM, commit]);
  const recalled = readSnapshot<Policy>(snapshot);
  const policy = recalled ?? policyAt(objects, commit);
  // A fault may be an object that is still to come.
  if (policy.fault !== null) return policy;
  if (!recalled) writeSnapshot(snapshot, policy);
  lastRead.set(objects, policy);
  return policy;
}

/** The rules in force, for those who cannot go on without them. */
export function readRules(repo: Source): Rules {
  const { rules, fault } = readPolicy(repo);
  if (fault !== null) throw failure(fault, REPAIR_POLICY);
  return rules;
}

/** The rules that a commit holds. */
export function policyAt(objects: ObjectStore, commit: Oid): Policy {
  try {
    const document = parseJson(documentSchema(), readPolicyFile(objects, commit), POLICY_FILE);
    const rules = Object.entries(document).filter(([name]) => Object.hasOwn(DEFAULT_RULES, name));
    return { commit, rules: Object.fromEntries(rules) as Rules, document, fault: null };
  } catch (error) {
    return { ...NO_POLICY, commit, fault: foreseen(error).message };
  }
}

function readPolicyFile(objects: ObjectStore, commit: Oid): Uint8Array {
  const entry = entryAt(objects, readCommit(objects, commit).tree, POLICY_FILE);
  if (!entry) throw failure(`${POLICY_REF} holds no ${POLICY_FILE}`);
  if ((objects.header(entry.id)?.size ?? 0) > MAX_POLICY_BYTES) {
    throw failure(`${POLICY_FILE} is over ${MAX_POLICY_BYTES / 1024} KiB`);
  }
  return objects.read(entry.id).bytes;
}

/**
 * Whether the rules protect a ref. A short name among them is a branch. Letter case is ignored, as
 * on some file systems `MAIN` is the very file that `main` is.
 */
export function isProtected(rules: Rules, ref: string): boolean {
  const name = ref.toLowerCase();
  return rules.protected.map((pattern) => branchRef(pattern).toLowerCase()).some((pattern) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern
  );
}

/** What the rules ask of a pull request, in the document's own words; none if they ask for none. */
export function reviewRequirements(rules: Rules): string[] {
  const asked = [
    rules.requiredApprovals > 0 && `requiredApprovals: ${rules.requiredApprovals}`,
    rules.requiredChecks.length > 0 && `requiredChecks: [${rules.requiredChecks.join(", ")}]`,
    rules.requireResolvedThreads && "requireResolvedThreads",
  ].filter((requirement) => requirement !== false);
  return rules.requirePullRequest || asked.length > 0 ? ["requirePullRequest", ...asked] : [];
}

/** Whether a ref moves only by pull request. Only a branch can be the base of one. */
export function requiresReview(rules: Rules, ref: string): boolean {
  return ref.startsWith("refs/heads/") && isProtected(rules, ref) &&
    reviewRequirements(rules).length > 0;
}

/** A member's own budget in tokens; 0 is none. */
export function memberBudget(rules: Rules, subject: string): number {
  return rules.memberUsageTokens[subject] ?? rules.memberUsageTokens["*"] ?? 0;
}
