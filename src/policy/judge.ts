import type { Oid } from "../git/hash.ts";
import type { Quarantine } from "../git/objects/quarantine.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Hub } from "../hub/hub.ts";
import { GENESIS_REF, TRUST_REF } from "../hub/names.ts";
import type { Caller } from "./caller.ts";
import { isHubPlace, type Place, placeOf } from "./place.ts";
import { can } from "./rights.ts";
import { COMMAND_RULES } from "./rules/commands.ts";
import { LOG_RULES } from "./rules/logs.ts";
import { GENESIS_RULES, POLICY_RULES } from "./rules/meta.ts";
import { POINT_RULES } from "./rules/points.ts";
import { ask, type Change, type Notes, type RuleList, type Setting } from "./rules/rule.ts";
import { SOURCE_RULES } from "./rules/source.ts";
import type { Refusal, Verdict } from "./verdict.ts";

/** Ref updates that one caller asks for together. */
export interface Batch {
  readonly caller: Caller;
  readonly updates: readonly RefUpdate[];
  /** The objects that come with them. Their connectivity is the caller's to check. */
  readonly quarantine?: Quarantine;
  /** Every update passes, or none. */
  readonly atomic?: boolean;
  /** The records are being written now, so not even an admin's are taken as carried history. */
  readonly isNew?: boolean;
}

/** The verdicts on a batch, in its order, and what they rest on. */
export interface Judgement {
  readonly verdicts: readonly Verdict[];
  readonly notes: Notes;
}

/** Each place is judged with what was accepted in those before it: trust first, and code last. */
const RULES_BY_PLACE: readonly (readonly [Place, RuleList<Change>])[] = [
  ["genesis", GENESIS_RULES],
  ["trust", LOG_RULES],
  ["policy", POLICY_RULES],
  ["log", LOG_RULES],
  ["point", POINT_RULES],
  ["branch", SOURCE_RULES],
  ["other", SOURCE_RULES],
];

/** Changes that are judged side by side. All of a large fetch at once would all be held in memory. */
const AT_ONCE = 64;

const REPEATED: Refusal = {
  rule: "once",
  reason: "the same ref is named twice",
  hint: "name each ref once",
};

/** Each update's verdict by the rules that need no objects. */
export function judgeCommands(setting: Setting, updates: readonly RefUpdate[]): Promise<Verdict[]> {
  const byName = Map.groupBy(updates, ({ name }) => name);
  return Promise.all(updates.map(async (update) => {
    if (byName.get(update.name)!.length > 1) return { update, refusal: REPEATED };
    const command = { ...setting, update, place: placeOf(update.name) };
    return { update, refusal: await ask(COMMAND_RULES, command) };
  }));
}

/** Each update's verdict by all the rules, taking its `from` at its word. */
export async function judgeChanges(hub: Hub, setting: Setting, batch: Batch): Promise<Judgement> {
  const verdicts = await judgeCommands(setting, batch.updates);
  const notes: Notes = {
    tips: new Map(),
    premises: new Map(),
    redacted: new Set(),
    previews: new Map(),
  };
  const repo = { ...hub.repo, objects: batch.quarantine ?? hub.repo.objects };
  const isHistory = !batch.isNew && carriesHistory(setting);

  const pending = Map.groupBy(
    verdicts.flatMap(({ update, refusal }, index) =>
      refusal || update.to === null ? [] : { update, to: update.to, index }
    ),
    ({ update }) => placeOf(update.name),
  );
  for (const [place, rules] of RULES_BY_PLACE) {
    const changes = pending.get(place);
    if (!changes) continue;
    const own = isHubPlace(place)
      ? changes.map(({ update, to }) => [update.name, to] as const)
      : [];
    const moved = [...notes.tips, ...own];
    const view = moved.length > 0
      ? hub.preview(repo.objects, new Map([...trustTips(setting), ...moved]))
      : hub;

    for (let start = 0; start < changes.length; start += AT_ONCE) {
      await Promise.all(
        changes.slice(start, start + AT_ONCE).map(async ({ update, to, index }) => {
          const change = { ...setting, update, place, to, repo, hub: view, isHistory, notes };
          const refusal = await ask(rules, change);
          verdicts[index] = { update, refusal };
          if (!refusal && isHubPlace(place)) notes.tips.set(update.name, to);
        }),
      );
    }
  }
  return { verdicts, notes };
}

/** Every rule sees the members that the caller's rights rest on, unless the batch changes them. */
function trustTips({ trust }: Setting): (readonly [string, Oid])[] {
  return trust ? [[GENESIS_REF, trust.genesis], [TRUST_REF, trust.head]] : [];
}

/** What is fetched, what an admin pushes, and what comes with a genesis. Never a local verb's. */
function carriesHistory({ caller, rights, trust }: Setting): boolean {
  return caller.kind !== "local" && (trust === null || can(rights, "repo.admin"));
}
