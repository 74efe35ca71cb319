import * as z from "zod/mini";
import { failure, misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { branchRef, isRefName } from "../../git/refs/name.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { isCapability } from "../../hub/capabilities.ts";
import { parseJson, parseValue } from "../../json.ts";
import type { Caller } from "../../policy/caller.ts";
import { POLICY_REF } from "../../hub/names.ts";
import {
  readPolicy,
  readRules,
  REPAIR_POLICY,
  type Rules,
  rulesSchema,
} from "../../policy/document.ts";
import { isEnvelopeField, signerOfPolicy, writePolicyCommit } from "../../policy/signed.ts";
import { scanSettings } from "../../secrets/settings.ts";
import { isFingerprint } from "../../ssh/public_key.ts";
import { findTrust, findTrustOrWarn } from "../lookup.ts";
import { localCaller, transact, writeSettled } from "../transact.ts";
import type { Workspace } from "../workspace.ts";

/** The rules in force. */
export interface PolicyView {
  readonly rules: Rules;
  /** `null` where no rules were ever set. */
  readonly ref: string | null;
  readonly commit: Oid | null;
  /** The holder of `policy.write` who signed them, if one did. */
  readonly signer: string | null;
}

/** Makes new rules of those in force. Those throw when asked for, if they will not parse. */
export type PolicyEdit = (current: () => Rules) => Rules;

/** What git+ stores for features that Waymark lacks. */
const PASSED_OVER = ["queueCandidates", "queueDepth", "externalReview"];

/** The rules in force. Throws if they will not parse. */
export async function showPolicy(workspace: Workspace): Promise<PolicyView> {
  await findTrustOrWarn(workspace);
  const { commit, rules, fault } = readPolicy(workspace.repo);
  if (fault !== null) throw failure(fault, REPAIR_POLICY);
  const signer = commit && await signerOfPolicy(workspace.hub, commit, null);
  return { rules, ref: commit && POLICY_REF, commit, signer };
}

/** Changes the rules, and signs them where the repository has an identity. */
export async function setPolicy(workspace: Workspace, edit: PolicyEdit): Promise<PolicyView> {
  const { repo, hub, context } = workspace;
  const signer = await findTrust(workspace) && await workspace.signer();
  const caller = signer ? await localCaller(workspace) : { kind: "local" } as const;
  await writeSettled(workspace, caller, [POLICY_REF], async (objects) => {
    const { commit: from, document } = readPolicy(repo);
    const fields = { ...document, ...checked(edit(() => readRules(repo))) };
    const signing = signer ? { signer, trust: await hub.requireTrust() } : undefined;
    const issue = { parent: from, now: context.now(), signing };
    const to = await writePolicyCommit(objects, fields, issue);
    return { updates: [{ name: POLICY_REF, from, to }] };
  });
  return await showPolicy(workspace);
}

/** Replaces the rules on a caller's authority, as a server does. Nobody's key signs them. */
export async function writePolicy(
  workspace: Workspace,
  caller: Caller,
  rules: Rules,
): Promise<PolicyView & { readonly updates: readonly RefUpdate[] }> {
  const { updates } = await transact(workspace, caller, async (objects) => {
    const from = workspace.repo.refs.get(POLICY_REF);
    const issue = { parent: from, now: workspace.context.now() };
    const to = await writePolicyCommit(objects, checked(rules), issue);
    return { updates: [{ name: POLICY_REF, from, to }] };
  });
  return { ...await showPolicy(workspace), updates };
}

/**
 * Reads rules that a person wrote, or that `hub policy show --json` printed. A field that is not
 * known is an error: a mistyped rule would otherwise protect nothing, and say nothing.
 */
export function parseRules(source: Uint8Array | string, what: string): Rules {
  const object = z.record(z.string(), z.unknown());
  const anything = z.optional(z.unknown());
  const whole = parseJson(object, source, what);
  const shown = z.strictObject({
    rules: object,
    ref: anything,
    commit: anything,
    signer: anything,
  });
  const fields = "rules" in whole
    ? parseValue(shown, whole, what, 'put every rule inside "rules"').rules
    : whole;
  parseValue(z.object({ version: z.optional(z.literal(1)) }), fields, what);
  const given = Object.entries(fields).filter(([name]) =>
    !PASSED_OVER.includes(name) && !isEnvelopeField(name)
  );
  const strict = z.strictObject({
    ...rulesSchema().shape,
    secrets: z._default(z.strictObject(scanSettings().shape), {}),
  });
  const hint = `the rules are ${Object.keys(rulesSchema().shape).join(", ")}`;
  return parseValue(strict, Object.fromEntries(given), what, hint);
}

/** Refuses what could never match or never be met, and gives branches their full names. */
function checked(rules: Rules): Rules {
  const patterns = [...new Set(rules.protected.map(branchRef))];
  const pattern = patterns.find((pattern) => !isRefName(pattern.replace(/\*$/, "any")));
  if (pattern !== undefined) {
    throw misuse(`${JSON.stringify(pattern)} can match no ref`, "give a name, or a prefix and `*`");
  }
  const check = rules.requiredChecks.find((name) => !isCapability(`hub.check:${name}`));
  if (check !== undefined) {
    throw misuse(`${JSON.stringify(check)} cannot name a check`, "leave out the spaces");
  }
  const member = Object.keys(rules.memberUsageTokens).find((key) =>
    key !== "*" && !isFingerprint(key)
  );
  if (member !== undefined) {
    throw misuse(
      `${JSON.stringify(member)} has a budget, and is not a fingerprint`,
      "give one as `waymark hub members` lists it, or `*` for each member",
    );
  }
  return { ...rules, protected: patterns, requiredChecks: [...new Set(rules.requiredChecks)] };
}
