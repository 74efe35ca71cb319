/** The rules for the genesis and for the rules themselves. */
import { policyAt } from "../document.ts";
import { can, lacks } from "../rights.ts";
import { scannerFor } from "../scanner.ts";
import { signerOfPolicy } from "../signed.ts";
import { refuse } from "../verdict.ts";
import type { Change, Rule, RuleList } from "./rule.ts";
import { holdsCommit, isFastForward } from "./source.ts";

/** Reading a genesis fails unless it is well formed and a quorum of its roots signed it. */
const signedByRoots: Rule<Change> = async ({ hub }) => void await hub.trust();

const newerRules: Rule<Change> = (change) => {
  const { caller } = change;
  if ((caller.kind === "replica" && caller.replace) || isFastForward(change)) return;
  return refuse(
    "these rules do not build on those in force",
    "run `waymark hub sync`, then `waymark hub policy set` again",
  );
};

/** Anyone may relay rules that a holder of `policy.write` signed. */
const policyWriter: Rule<Change> = async ({ caller, hub, now, rights, to, trust, update }) => {
  if (caller.kind === "anonymous" && trust === null && update.from !== null) {
    return refuse(
      "an open server lets anyone set the first rules, but not change them",
      "run `waymark hub policy set` on the server itself",
    );
  }
  if (caller.kind === "replica" ? caller.vouched : can(rights, "policy.write")) return;
  // A new clone must be able to take rules whose signer has since left.
  const isFirstFetch = caller.kind === "replica" && update.from === null;
  if (await signerOfPolicy(hub, to, isFirstFetch ? null : now)) return;
  if (caller.kind !== "replica") return lacks(rights, "policy.write");
  return refuse(
    "these rules are not signed by a holder of policy.write",
    "one can sign them by running `waymark hub policy set`",
  );
};

const usableRules: Rule<Change> = async ({ caller, repo, to }) => {
  if (caller.kind === "replica" && caller.vouched) return;
  const { fault, rules } = policyAt(repo.objects, to);
  if (fault) return refuse(fault, "`waymark hub policy set --file FILE` checks and signs rules");
  await scannerFor(rules);
};

export const GENESIS_RULES: RuleList<Change> = { signedByRoots };

export const POLICY_RULES: RuleList<Change> = {
  holdsCommit,
  policyWriter,
  newerRules,
  usableRules,
};
