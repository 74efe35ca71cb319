/** The one check that every write passes, whether it comes by push, HTTP, sync or a local verb. */
import type { Oid } from "../git/hash.ts";
import { keepNewPacks } from "../git/pack/keep.ts";
import { RefConflict, type RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import type { Hub } from "../hub/hub.ts";
import { GENESIS_REF, HUB_PREFIX, parseLogRef, POLICY_REF, TRUST_REF } from "../hub/names.ts";
import type { Caller } from "./caller.ts";
import { type Batch, judgeChanges, judgeCommands } from "./judge.ts";
import { MAX_JUDGEMENTS } from "./limits.ts";
import { finishPurges, owePurge } from "./purges.ts";
import { type Setting, settingOf } from "./rules/rule.ts";
import { ATOMIC, type Refusal, STALE, type Verdict } from "./verdict.ts";

export type { Batch };

const WORTH_LISTING = 256;

const MOVED: Refusal = {
  rule: STALE,
  reason: "someone else moved it first",
  hint: "fetch, and try again",
};

const DRAGGED: Refusal = {
  rule: ATOMIC,
  reason: "another ref of this atomic push was refused",
  hint: "see to that one, and push again",
};

/** What the commands alone rule out. An update that this accepts may yet be refused by `pass`. */
export async function precheck(
  hub: Hub,
  caller: Caller,
  updates: readonly RefUpdate[],
): Promise<Verdict[]> {
  return judgeCommands(await settingOf(hub, caller), updates);
}

/** What the rules say of a batch, if each ref is at its `from`. It changes nothing. */
export async function judge(hub: Hub, batch: Batch): Promise<readonly Verdict[]> {
  const { verdicts } = await judgeChanges(hub, await settingOf(hub, batch.caller), batch);
  return batch.atomic ? allOrNone(verdicts) : verdicts;
}

/**
 * Judges a batch, admits the objects of what is accepted, moves those refs by compare-and-swap, and
 * deletes what was redacted. If anything that a verdict rested on moves meanwhile, it judges again.
 */
export async function pass(hub: Hub, batch: Batch): Promise<readonly Verdict[]> {
  const { repo } = hub;
  const refusals = new Map<RefUpdate, Refusal>();
  const outcome = (): readonly Verdict[] => {
    const verdicts = batch.updates.map((update) => (
      { update, refusal: refusals.get(update) ?? null }
    ));
    return batch.atomic ? allOrNone(verdicts) : verdicts;
  };
  const unrefused = (): RefUpdate[] =>
    batch.atomic && refusals.size > 0 ? [] : batch.updates.filter((one) => !refusals.has(one));

  if (batch.updates.some(({ name }) => name.startsWith(HUB_PREFIX))) await finishPurges(hub);
  for (let round = 0; round < MAX_JUDGEMENTS; round++) {
    const setting = await settingOf(hub, batch.caller);
    const { verdicts, notes } = await judgeChanges(hub, setting, {
      ...batch,
      updates: unrefused(),
    });
    const tipOf = tipFinder(repo, verdicts.map(({ update }) => update.name));
    for (const { update, refusal } of verdicts) {
      // A ref that has moved explains any other objection, unless the caller has no standing.
      const isStale = refusal?.rule !== "member" && tipOf(update.name) !== update.from;
      if (isStale || refusal) refusals.set(update, isStale ? MOVED : refusal!);
    }
    const accepted = unrefused();
    if (accepted.length === 0) return outcome();
    // What was accepted may have leaned on a hub ref that has now proved stale.
    if (verdicts.some(({ update, refusal }) => !refusal && refusals.has(update))) continue;

    if (batch.quarantine && batch.caller.kind !== "local") {
      const { trimQuarantine } = await import("../git/incoming/trim.ts");
      await trimQuarantine(batch.quarantine, accepted.flatMap(({ to }) => to ?? []));
    }
    await batch.quarantine?.settle();
    if (!stillHolds(repo, setting)) continue;
    using debt = notes.redacted.size > 0 ? owePurge(hub, [...notes.redacted]) : undefined;
    const premises = [...notes.premises].map(([name, id]) => ({ name, from: id, to: id }));
    {
      using _kept = keepNewPacks(repo);
      batch.quarantine?.admit();
      if (!swap(repo, [...accepted, ...premises])) continue;
    }
    for (const [name, { reader }] of notes.previews) hub.reader.adopt(name, reader);
    await debt?.pay();
    return outcome();
  }
  for (const update of unrefused()) refusals.set(update, MOVED);
  return outcome();
}

/** Gives a function that reads these refs. Where they are many logs of a kind, it lists those once. */
function tipFinder({ refs }: Repository, names: readonly string[]): (name: string) => Oid | null {
  const tips = new Map<string, Oid | null>();
  for (const [folder, group] of Map.groupBy(names, (name) => name.replace(/[^/]*$/, ""))) {
    if (group.length < WORTH_LISTING || !parseLogRef(group[0])) continue;
    for (const name of group) tips.set(name, null);
    for (const { name, id } of refs.list(folder)) tips.set(name, id);
  }
  return (name) => tips.has(name) ? tips.get(name)! : refs.get(name);
}

/** Whether the members and the rules are still those that were judged by. */
function stillHolds({ refs }: Repository, { trust, policy }: Setting): boolean {
  const head = (trust && refs.get(TRUST_REF)) ?? refs.get(GENESIS_REF);
  return head === (trust?.head ?? null) && refs.get(POLICY_REF) === policy.commit;
}

function swap({ refs }: Repository, updates: readonly RefUpdate[]): boolean {
  try {
    refs.update(updates);
    return true;
  } catch (error) {
    if (error instanceof RefConflict) return false;
    throw error;
  }
}

function allOrNone(verdicts: readonly Verdict[]): readonly Verdict[] {
  if (verdicts.every(({ refusal }) => refusal === null)) return verdicts;
  return verdicts.map(({ update, refusal }) => ({ update, refusal: refusal ?? DRAGGED }));
}
