/** The receiving half of an exchange: fetch into quarantine, join, and pass the door. */
import { foreseen } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { MissingObject } from "../git/object.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import { checkConnectivity } from "../git/incoming/connectivity.ts";
import type { Ref, RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { writeJoin } from "../hub/write.ts";
import { POLICY_REF } from "../hub/names.ts";
import { pass } from "../policy/door.ts";
import { STALE } from "../policy/verdict.ts";
import { contains } from "./ancestry.ts";
import { batches } from "./batches.ts";
import { MAX_DAMAGED_LOGS } from "./limits.ts";
import type { Link } from "./link.ts";
import type { Report } from "./report.ts";
import { META_REFS } from "./settings.ts";

/** How git and the pack reader tell of one history that cannot be sent or is not sound. */
const DAMAGE = /corrupt|unable to read|bad object|missing|did not send all|fsck/i;

/** A remote ref, and where ours of that name is. */
interface Wanted extends Ref {
  readonly from: Oid | null;
}

/** A batch on its way into quarantine. */
interface Delivery extends AsyncDisposable {
  readonly batch: readonly Wanted[];
  readonly quarantine: Quarantine;
  readonly fetched: Promise<void>;
  /** As `fetched`, whether or not it failed. */
  readonly ended: Promise<void>;
}

/** Adds what these remote refs hold to ours, trust first. Gives the refs that moved here. */
export async function take(
  link: Link,
  wanted: readonly Ref[],
  ours: ReadonlyMap<string, Oid>,
  report: Report,
): Promise<Ref[]> {
  const { repo } = link.replica;
  const news = wanted.map((theirs) => ({ ...theirs, from: ours.get(theirs.name) ?? null }))
    .filter(({ id, from }) => from === null || !contains(repo, from, id));
  const meta = META_REFS.flatMap((ref) => news.filter(({ name }) => name === ref));
  const logs = news.filter(({ name }) => !META_REFS.includes(name));
  const moved: Ref[] = [];
  await using deliveries = new AsyncDisposableStack();
  let previous: Delivery | undefined;
  for (const batch of [...batches(meta), ...batches(logs)]) {
    // The remote packs each batch while the one before it is judged here.
    await previous?.ended;
    const delivery = deliveries.use(order(link, batch));
    if (previous) moved.push(...await takeSound(link, previous, report));
    previous = delivery;
  }
  if (previous) moved.push(...await takeSound(link, previous, report));
  return moved;
}

function order({ replica, transport }: Link, batch: readonly Wanted[]): Delivery {
  const quarantine = new Quarantine(replica.repo);
  const fetched = transport.fetch(batch, { haves: havesOf(batch), into: quarantine });
  const ended = fetched.catch(() => {});
  const dispose = (): Promise<void> => ended.then(() => quarantine[Symbol.dispose]());
  return { batch, quarantine, fetched, ended, [Symbol.asyncDispose]: dispose };
}

function havesOf(batch: readonly Wanted[]): Oid[] {
  return batch.flatMap(({ from }) => from ?? []);
}

/** One damaged log fails its whole fetch, so a batch that fails is halved until it is found. */
async function takeSound(link: Link, delivery: Delivery, report: Report): Promise<Ref[]> {
  const { batch } = delivery;
  try {
    await using _delivery = delivery;
    return await takeBatch(link, delivery, report);
  } catch (error) {
    const { message } = foreseen(error);
    if (!DAMAGE.test(message) || report.problems.length >= MAX_DAMAGED_LOGS) throw error;
    if (batch.length === 1) {
      const hint =
        "run `waymark fsck` there; over SSH, a redacted log needs an account with a shell";
      report.problem(batch[0].name, "failed", message, hint);
      return [];
    }
    const half = batch.length >> 1;
    const first = await takeSound(link, order(link, batch.slice(0, half)), report);
    return [...first, ...await takeSound(link, order(link, batch.slice(half)), report)];
  }
}

async function takeBatch(link: Link, delivery: Delivery, report: Report): Promise<Ref[]> {
  const { repo, hub } = link.replica;
  const { batch, quarantine } = delivery;
  await delivery.fetched;
  const tips = batch.map(({ id }) => id);
  const { missing } = await checkConnectivity(quarantine, tips, havesOf(batch));
  // Of a log's blobs, the door asks whether a tombstone explains the absence.
  const gap = missing.find(({ type }) => type !== "blob" || META_REFS.includes(batch[0].name));
  if (gap) throw new MissingObject(gap.id);

  const view = { ...repo, objects: quarantine };
  const updates = batch.flatMap((theirs) => unite(link, view, theirs, report) ?? []);
  const vouched = link.isHub && link.isUpstream;
  const caller = { kind: "replica", vouched, replace: link.takesRules } as const;
  const verdicts = await pass(hub, { caller, updates, quarantine });

  const fetched = new Set<Oid>(tips);
  return verdicts.flatMap(({ update: { name, to }, refusal }) => {
    if (refusal?.rule === STALE) report.stale.add(name);
    else if (refusal) report.problem(name, "refused", `not taken: ${refusal.reason}`, refusal.hint);
    else (fetched.has(to!) ? report.fetched : report.joined).add(name);
    return refusal ? [] : [{ name, id: to! }];
  });
}

/** The update that makes our ref hold theirs as well, if it does not already. */
function unite(
  link: Link,
  view: Repository,
  theirs: Wanted,
  report: Report,
): RefUpdate | undefined {
  const { name, id, from } = theirs;
  if (from === null || contains(view, id, from)) return { name, from, to: id };
  if (contains(view, from, id)) return undefined;
  if (name !== POLICY_REF) return { name, from, to: writeJoin(view.objects, [from, id]) };
  if (link.takesRules) return { name, from, to: id };
  report.problem(
    name,
    "diverged",
    `the rules here and on ${link.name} have both changed`,
    "`waymark hub sync --take-rules` drops the change made here; then make it again",
  );
}
