/** Pushes: commands, then the pack into quarantine, then the door. */
import { messageOf, WaymarkError } from "../../errors.ts";
import { ingestPack } from "../../git/incoming/ingest.ts";
import { toleranceOf } from "../../git/objects/check/inspector.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import { isStockGcRunning } from "../../git/pack/pack_folder.ts";
import { isWaymark } from "../../git/protocol/dialect.ts";
import { PacketReader } from "../../git/protocol/pkt_line.ts";
import { encodeReport, type PushRequest, readPush } from "../../git/protocol/push.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { mergeSmallPacks } from "../../git/upkeep/merge.ts";
import { isAncestor } from "../../git/walk.ts";
import { POINT_REFS } from "../../point/refs.ts";
import { pass, precheck } from "../../policy/door.ts";
import { HttpError } from "../problem.ts";
import type { Visit } from "../visit.ts";
import { mayPushThin, objectToCommand, objectToHistory } from "./arrival.ts";
import { PushOutcome } from "./outcome.ts";
import { blameClient, bodyOf, discard, gitResponse } from "./streams.ts";
import { isLog } from "./visible_refs.ts";

/** `POST /git-receive-pack`. */
export async function receivePack(request: Request, visit: Visit): Promise<Response> {
  const reader = new PacketReader(bodyOf(request));
  const push = await readPush(reader, visit.repo.hash).catch(blameClient);
  // Before a large push, git sends no commands at all, to learn whether it must authenticate.
  if (push.updates.length === 0) return gitResponse("git-receive-pack", "result", new Uint8Array());
  visit.checkCommands(push.updates);

  const outcome = new PushOutcome(updatesOf(push, visit), push.capabilities.includes("atomic"));
  try {
    await receive(reader, visit, outcome);
  } catch (error) {
    if (error instanceof HttpError) throw error;
    const isOurs = !(error instanceof WaymarkError);
    if (isOurs) visit.context.warn(`${visit.name}: a push failed: ${messageOf(error)}`);
    outcome.fail(error);
  }
  await discard(reader.rest());
  return gitResponse("git-receive-pack", "result", encodeReport(push, outcome.report(push)));
}

/**
 * Stock git is shown no log, so it takes each for new. It means the value that is there: the door
 * lets a log only grow, so nothing can be overwritten by that.
 */
function updatesOf({ updates, capabilities }: PushRequest, { repo }: Visit): readonly RefUpdate[] {
  if (isWaymark(capabilities)) return updates;
  return updates.map((update) =>
    update.from === null && isLog(update.name)
      ? { ...update, from: repo.refs.get(update.name) }
      : update
  );
}

async function receive(reader: PacketReader, visit: Visit, outcome: PushOutcome): Promise<void> {
  const { repo, hub, caller } = visit;
  for (const update of outcome.open()) outcome.object(update, objectToCommand(visit, update));
  outcome.take(await precheck(hub, caller, outcome.open()));
  if (outcome.open().length === 0) return;

  using quarantine = new Quarantine(repo);
  if (outcome.open().some(({ to }) => to !== null)) {
    // Another process may have erased something from a pack that is still open here.
    repo.database.refresh();
    const options = { tolerates: toleranceOf(repo.config), thin: mayPushThin(visit) };
    await ingestPack(quarantine, reader.rest(), options);
    for (const [update, objection] of await objectToHistory(visit, quarantine, outcome.open())) {
      outcome.object(update, objection);
    }
  }
  const { isAtomic: atomic } = outcome;
  const updates = outcome.open();
  if (updates.length === 0) return;
  // `git gc` ends by removing each index that it lists without its pack. If the folder takes more
  // than one read to list, a pack that arrives meanwhile can look so. Loose objects keep it short.
  if (!isStockGcRunning(repo)) quarantine.keepPacks();
  await quarantine.settle();
  outcome.take(await pass(hub, { caller, updates, quarantine, atomic }));
  visit.applied(outcome.open().filter(({ from, to }) => from !== to));

  // The refs have moved, and must be reported so whatever happens from here on.
  await tidy(visit, outcome.open()).catch((error) =>
    visit.context.warn(`${visit.name}: could not tidy up after a push: ${messageOf(error)}`)
  );
}

async function tidy({ repo }: Visit, applied: readonly RefUpdate[]): Promise<void> {
  const rewritesPoints = applied.some(({ name, from, to }) =>
    name.startsWith(POINT_REFS) && from !== null && (to === null || !isAncestor(repo, from, to))
  );
  if (rewritesPoints) {
    await (await import("../../verbs/storage/points.ts")).eraseReplacedPoints(repo);
  }
  await mergeSmallPacks(repo);
}
