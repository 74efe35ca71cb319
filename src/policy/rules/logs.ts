/** The rules for the trust log, sessions, tasks and pull requests. */
import { decode } from "../../bytes.ts";
import { short } from "../../git/hash.ts";
import { pullAt } from "../../hub/kinds/pull.ts";
import type { Added } from "../../hub/log/arrival.ts";
import { DUPLICATE, type LogRecord } from "../../hub/log/judge.ts";
import { isUuid, parseLogRef } from "../../hub/names.ts";
import { together, unmetRequirements } from "../blockers.ts";
import { ownBudget, repositoryBudget } from "../budget.ts";
import { MAX_JOINS_A_RECORD, MAX_SPARE_JOINS } from "../limits.ts";
import { scannerFor } from "../scanner.ts";
import { refuse } from "../verdict.ts";
import { ask, type Change, type Rule, type RuleList } from "./rule.ts";

/** A log's new value, folded. */
type Growth = Change & Added;

/** Fields that a writer does not type, and that are random by design. */
const UNSCANNED = new Set(["repo", "issuedAt", "trustHead", "parents", "principal"]);

/** The events that take on more work. The rest report on work already done, and always get in. */
const SPENDING = new Set<string | null>(["session.opened", "session.resumed", "task.claimed"]);

const appendOnly: Rule<Growth> = ({ flaws, update: { name } }) => {
  if (flaws.length === 0) return;
  return refuse(
    `${name} is not a sound log: ${flaws[0]}`,
    "`waymark hub sync` joins a log that has diverged",
  );
};

const namedByUuid: Rule<Growth> = ({ isHistory, update: { name, from } }) => {
  const log = parseLogRef(name);
  if (!log || from !== null || isHistory || isUuid(log.id)) return;
  return refuse(`${name} does not end in a lower-case UUID`, `use \`waymark ${log.kind} open\``);
};

/** Nobody signs a join, so any carrier could otherwise fill a log with them. */
const fewJoins: Rule<Growth> = ({ added, isHistory, records, update }) => {
  const [joins, signed] = tally(records);
  const [newJoins, newSigned] = tally(added);
  if (isHistory || newJoins <= newSigned * MAX_JOINS_A_RECORD) return;
  if (joins <= signed + MAX_SPARE_JOINS) return;
  return refuse(
    `${update.name} would hold ${joins} joins of ${signed} records`,
    "have an admin push it",
  );
};

/** Nothing gets in that the fold would set aside. */
const authorized: Rule<Growth> = ({ added, isHistory, update }) => {
  const record = isHistory ? undefined : added.find(({ reason }) => reason !== null);
  if (!record) return;
  const log = update.from && parseLogRef(update.name);
  const look = log ? `, and \`waymark ${log.kind} show ${log.id}\` how things stand` : "";
  return refuse(
    `${nameOf(record)} is refused: ${record.reason}`,
    record.status === "waiting"
      ? "send the trust log first, as `waymark hub sync` does"
      : `\`waymark hub whoami --key FILE\` shows what a key may do${look}`,
  );
};

/** A copy whose commit sorts first would count, and the fold would set the old record aside. */
const noDuplicate: Rule<Growth> = ({ added, isHistory, records }) => {
  if (isHistory) return;
  const displaced = records.filter(({ reason }) => reason === DUPLICATE);
  const blobs = new Set(displaced.map(({ blob }) => blob));
  const copy = added.find(({ blob }) => blobs.has(blob));
  if (!copy) return;
  return refuse(
    `${nameOf(copy)} is refused: ${DUPLICATE}`,
    "the log has it already, so there is no need to send it again",
  );
};

/** Even an admin's push is scanned: once in, a secret replicates. What is fetched is out already. */
const noSecrets: Rule<Growth> = async ({ added, caller, place, policy, repo }) => {
  if (caller.kind === "replica" || place === "trust") return;
  const scanner = await scannerFor(policy.rules);
  for (const record of added) {
    if (record.status === "redacted" || record.type === null) continue;
    const payload: object = JSON.parse(decode(repo.objects.read(record.blob!).bytes));
    const typed = Object.entries(payload).filter(([field]) => !UNSCANNED.has(field));
    const [finding] = scanner.find(Object.fromEntries(typed));
    if (!finding) continue;
    return refuse(
      `the ${finding.field} of ${nameOf(record)} looks like it holds a secret (${finding.rule})`,
      "write it again without that; if it is already in a log, redact it before you push",
    );
  }
};

/** `pr.merged` is final, so it needs what the move of the base needs. */
const earnedMerge: Rule<Growth> = async ({ added, hub, isHistory, now, policy, update }) => {
  if (isHistory || !added.some(({ type }) => type === "pr.merged")) return;
  const pull = (await hub.pull(parseLogRef(update.name)!.id))!;
  const unmerged = pullAt({ ...pull, state: "open" }, await hub.requireTrust(), now);
  return together(unmetRequirements(unmerged, policy.rules));
};

const withinBudget: Rule<Growth> = async ({ added, hub, isHistory, policy: { rules } }) => {
  if (isHistory || !rules.enforceBudgets) return;
  const spenders = added.filter(({ type }) => SPENDING.has(type)).map(({ signer }) => signer!);
  for (const signer of new Set(spenders)) {
    const budgets = [await repositoryBudget(hub, rules), await ownBudget(hub, rules, signer)];
    const spent = budgets.find((budget) => budget?.remainingTokens === 0);
    if (!spent) continue;
    const whose = spent === budgets[0] ? "the repository's" : "this key's";
    return refuse(
      `${whose} budget of ${spent.maxUsageTokens} tokens is spent`,
      "wait for its window to move on, or have it raised with `waymark hub policy set`",
    );
  }
};

const GROWTH_RULES: RuleList<Growth> = {
  appendOnly,
  namedByUuid,
  fewJoins,
  authorized,
  noDuplicate,
  noSecrets,
  earnedMerge,
  withinBudget,
};

/** Folds the log once, for all the rules that look at what it gains. */
const soundLog: Rule<Change> = async (change) => {
  const { hub, notes, update: { name, from } } = change;
  const growth = { ...change, ...await hub.arrival(name, from) };
  const refusal = await ask(GROWTH_RULES, growth);
  if (refusal) return refusal;
  if (needsPurge(growth)) notes.redacted.add(name);
  else notes.previews.set(name, hub);
};

/** Whether it brings a tombstone, or a pack has brought back bytes that an older one deleted. */
function needsPurge({ added, records, repo }: Growth): boolean {
  return added.some(({ type, status }) => type === "event.redacted" || status === "redacted") ||
    records.some(({ status, blob }) => status === "redacted" && repo.objects.has(blob!));
}

export const LOG_RULES: RuleList<Change> = { soundLog };

function nameOf({ type, commit, status }: LogRecord): string {
  return type === null || status === "unreadable" ? `record ${short(commit)}` : type;
}

function tally(records: readonly LogRecord[]): [joins: number, signed: number] {
  const joins = records.filter(({ status }) => status === "join").length;
  return [joins, records.length - joins];
}
