import { resolve } from "pathe";
import { failure, misuse, notFound } from "../../errors.ts";
import { readBytes, stat } from "../../files.ts";
import { branchRef } from "../../git/refs/name.ts";
import {
  DEFAULT_RULES,
  requiresReview,
  reviewRequirements,
  type Rules,
} from "../../policy/document.ts";
import { freshnessOf } from "../../policy/freshness.ts";
import { MAX_POLICY_BYTES } from "../../policy/limits.ts";
import { findBranch } from "../../verbs/pull/branches.ts";
import { parseRules, setPolicy } from "../../verbs/trust/policy.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { type Call, command } from "../command.ts";
import { choice, count, duration, json, list, parsed, repeated, text, toggle } from "../flags.ts";
import type { Values } from "../flags.ts";
import { showEither, workspaceFor, writeFlags } from "../hub_flags.ts";
import { describePolicy } from "./describe_policy.ts";

const RULE_NAMES = Object.keys(DEFAULT_RULES) as (keyof Rules)[];

const ruleFlags = {
  protect: list(text("REF", "Never force or delete this branch; a final * makes a prefix")),
  unprotect: list(text("REF", "Stop protecting it")),
  approvals: count("The approvals that a protected branch needs"),
  check: list(text("NAME", "A check that a protected branch needs")),
  requirePullRequest: toggle("A protected branch moves only by pull request"),
  requireResolvedThreads: toggle("A protected branch needs every thread resolved"),
  requireProvenance: toggle("Every new commit needs a session that produced it"),
  public: toggle("Anyone may read all but sessions, transcripts and Points"),
  maxTrustAge: duration("Refuse writes while the newest checkpoint is older"),
  budget: count("The tokens that all sessions together may report"),
  memberBudget: repeated(parsed("[KEY=]N", "Those of one member, or of each", parseMemberBudget)),
  budgetWindow: duration("The span that budgets count over"),
  enforceBudgets: toggle("Refuse new sessions and claims once a budget is spent"),
  scan: list(choice(["email", "phone", "address"], "Personal data to refuse in records")),
  unset: list({ ...choice(RULE_NAMES, "Put a rule back to its default"), placeholder: "RULE" }),
  reset: toggle("Start from the defaults, not from the rules in force"),
  file: text("FILE", "Start from the rules in a JSON file"),
};

type RuleFlags = Values<typeof ruleFlags>;

export default command({
  args: "[REPO]",
  flags: { ...ruleFlags, ...writeFlags, json },
  details: "Rules that are not named stay as they are, and lists are added to.",
  example: "waymark hub policy set project --protect main --approvals 1 --check test\n" +
    "waymark hub policy set project --unset requiredChecks",
  async run(call) {
    const { flags, terminal } = call;
    const given = Object.keys(ruleFlags).map((name) => flags[name as keyof RuleFlags] ?? false)
      .flat();
    if (given.every((value) => value === false)) {
      throw misuse("no rule is named", "run `waymark hub policy set --help`");
    }
    const start = flags.file === undefined
      ? flags.reset && DEFAULT_RULES
      : await readRulesFile(flags.file, call);
    using workspace = workspaceFor(call);
    const policy = await setPolicy(workspace, (current) => edited(start || current(), flags));
    showEither(terminal, flags.json, policy, describePolicy);
    await warnOfSurprises(workspace, policy.rules);
  },
});

function edited(start: Rules, flags: RuleFlags): Rules {
  const unset = Object.fromEntries(flags.unset.map((name) => [name, DEFAULT_RULES[name]]));
  const rules: Rules = { ...start, ...unset };
  const patterns = [...rules.protected, ...flags.protect].map(branchRef);
  const freed = flags.unprotect.map(branchRef);
  const stranger = freed.find((pattern) => !patterns.includes(pattern));
  if (stranger) throw misuse(`${stranger} is not among the protected: ${patterns.join(", ")}`);

  const personal = [...new Set([...rules.secrets.personal ?? [], ...flags.scan])];
  return {
    protected: patterns.filter((pattern) => !freed.includes(pattern)),
    requiredApprovals: flags.approvals ?? rules.requiredApprovals,
    requiredChecks: [...rules.requiredChecks, ...flags.check],
    requireResolvedThreads: flags.requireResolvedThreads || rules.requireResolvedThreads,
    requirePullRequest: flags.requirePullRequest || rules.requirePullRequest,
    requireProvenance: flags.requireProvenance || rules.requireProvenance,
    maxTrustAgeSeconds: Math.ceil(flags.maxTrustAge ?? rules.maxTrustAgeSeconds),
    maxUsageTokens: flags.budget ?? rules.maxUsageTokens,
    usageWindowSeconds: Math.ceil(flags.budgetWindow ?? rules.usageWindowSeconds),
    memberUsageTokens: { ...rules.memberUsageTokens, ...Object.fromEntries(flags.memberBudget) },
    enforceBudgets: flags.enforceBudgets || rules.enforceBudgets,
    public: flags.public || rules.public,
    secrets: personal.length > 0 ? { ...rules.secrets, personal } : rules.secrets,
  };
}

function parseMemberBudget(word: string): [string, number] {
  const [, key = "*", tokens] = /^(?:(.+)=)?(\d{1,15})$/.exec(word) ?? [];
  if (tokens !== undefined) return [key, Number(tokens)];
  throw misuse(`${JSON.stringify(word)} is not a budget`, "give 5000000, or SHA256:…=5000000");
}

async function readRulesFile(
  file: string,
  { context, terminal }: Pick<Call, "context" | "terminal">,
): Promise<Rules> {
  if (file === "-") return parseRules(await terminal.input(MAX_POLICY_BYTES), "the input");
  const path = resolve(context.cwd, file);
  const info = stat(path);
  if (!info || info.isDirectory) throw notFound(`there is no file ${path}`);
  if (info.size > MAX_POLICY_BYTES) throw failure(`${file} is over ${MAX_POLICY_BYTES / 1024} KiB`);
  return parseRules(readBytes(path)!, file);
}

async function warnOfSurprises({ repo, hub, context }: Workspace, rules: Rules): Promise<void> {
  for (const ref of rules.protected) {
    if (ref.endsWith("*") || findBranch(repo, ref)) continue;
    const creation = requiresReview(rules, ref) ? "; only a pull request can create it" : "";
    context.warn(`${ref} is protected, but does not exist${creation}`);
  }
  if (rules.protected.length === 0 && reviewRequirements(rules).length > 0) {
    context.warn("reviews and checks are asked only of protected branches; add one with --protect");
  }
  const trust = await hub.trust();
  if (trust && freshnessOf(trust, rules, context.now())?.fresh === false) {
    context.warn("every write is refused until an admin runs `waymark hub checkpoint`");
  }
}
