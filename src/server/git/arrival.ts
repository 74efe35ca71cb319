/** What git itself asks of a push, before the door asks whether it is allowed. */
import { encode } from "../../bytes.ts";
import type { Oid } from "../../git/hash.ts";
import { checkConnectivity } from "../../git/incoming/connectivity.ts";
import type { Quarantine } from "../../git/objects/quarantine.ts";
import { isCommit } from "../../git/objects/store.ts";
import { MAX_REF_NAME_BYTES, MAX_REF_PART_BYTES } from "../../git/protocol/limits.ts";
import { isRefName } from "../../git/refs/name.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { GENESIS_REF } from "../../hub/names.ts";
import { type Objection, refuse } from "../../policy/verdict.ts";
import type { Visit } from "../visit.ts";
import { isLog, reachOf, withoutLogs } from "./visible_refs.ts";

/** A delta can copy any byte of its base, and whether the push then succeeds tells which it was. */
export function mayPushThin({ access }: Visit): boolean {
  return access.sessions;
}

/** What is wrong with a command, whatever the pack holds. */
export function objectToCommand({ repo }: Visit, { name }: RefUpdate): Objection | undefined {
  const isTooLong = name.length * 3 > MAX_REF_PART_BYTES && (
    encode(name).length > MAX_REF_NAME_BYTES ||
    name.split("/").some((part) => encode(part).length > MAX_REF_PART_BYTES)
  );
  if (isTooLong) return refuse("its name is too long", "choose a shorter one");
  // The replacement character stands for bytes that were not UTF-8.
  if (!/^refs\/.+\/./.test(name) || !isRefName(name) || name.includes("\ufffd")) {
    return refuse("that is not a valid ref name", "use one such as refs/heads/topic");
  }
  if (repo.workTree !== null && repo.refs.target("HEAD") === name) {
    return refuse("that branch is checked out on the server", "push to another branch");
  }
}

/** The updates whose history is incomplete, or leans on objects that the caller may not read. */
export async function objectToHistory(
  visit: Visit,
  quarantine: Quarantine,
  updates: readonly RefUpdate[],
): Promise<Map<RefUpdate, Objection>> {
  const objections = new Map<RefUpdate, Objection>();
  const check = async (alike: readonly RefUpdate[]): Promise<void> => {
    const objection = await objectToAll(visit, quarantine, alike);
    if (!objection) return;
    if (alike.length === 1) return void objections.set(alike[0], objection);
    await check(alike.slice(0, alike.length >>> 1));
    await check(alike.slice(alike.length >>> 1));
  };
  const kinds = Map.groupBy(
    updates.filter(({ to }) => to !== null),
    ({ name }) => `${isLog(name)} ${couldExpose(visit, name)}`,
  );
  for (const alike of kinds.values()) await check(alike);
  return objections;
}

/** On a public repository, a ref could show the world a conversation that its pusher cannot read. */
function couldExpose({ access }: Visit, name: string): boolean {
  return !access.sessions && access.ref(name);
}

async function objectToAll(
  visit: Visit,
  quarantine: Quarantine,
  updates: readonly RefUpdate[],
): Promise<Objection | undefined> {
  const { name } = updates[0];
  const tips = updates.map(({ to }) => to!);
  const { missing, adopted } = await checkConnectivity(quarantine, tips, knownTips(visit, updates));
  // Whether a tombstone explains a log's missing payload is for the door.
  let lacking = missing.find(({ type }) => type !== "blob" || !isLog(name))?.id;
  if (!lacking && adopted.length > 0 && couldExpose(visit, name)) {
    const readable = await reachOf(visit);
    lacking = adopted.find((id) => !readable.has(id));
  }
  if (lacking) {
    return refuse(
      `its history needs ${lacking}, which was not sent`,
      "fetch, with --unshallow in a shallow clone, then push again",
    );
  }
  const isNoCommit = ({ name, to }: RefUpdate): boolean =>
    name.startsWith("refs/heads/") && !isCommit(quarantine, to!);
  if (updates.some(isNoCommit)) return refuse("a branch must point to a commit", "push a commit");
}

/** Tips whose history is whole, the likeliest first. A log's may have holes, so serves only logs. */
function* knownTips(visit: Visit, updates: readonly RefUpdate[]): Generator<Oid> {
  const { repo: { refs }, access } = visit;
  const { name } = updates[0];
  const counts = (ref: string): boolean => !couldExpose(visit, name) || access.ref(ref);
  const likely = isLog(name) ? GENESIS_REF : refs.target("HEAD");
  for (const ref of [...updates.map((update) => update.name), ...likely ? [likely] : []]) {
    const id = counts(ref) && refs.get(ref);
    if (id) yield id;
  }
  if (isLog(name)) return;
  for (const ref of withoutLogs(visit)) if (counts(ref.name)) yield ref.id;
}
