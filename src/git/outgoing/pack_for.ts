import type { Oid } from "../hash.ts";
import { Pace } from "../pace.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { selectObjects, type Wanted } from "../reach/select.ts";
import type { Selection } from "../reach/selection.ts";
import type { Repository } from "../repository.ts";
import { QUICK, searchDeltas } from "./delta_search.ts";
import { type Plan, planPack } from "./plan.ts";
import { streamPack } from "./stream_pack.ts";

export interface Outgoing extends Wanted {
  /**
   * Whether the pack may go without this blob if it is not here, as after a redaction. The remote
   * may then lack blobs too, so no delta is built on what it should have.
   */
  mayLack?(blob: Oid): boolean;
}

/** The pack that takes a remote from `haves` to `wants`. */
export async function* packFor(repo: Repository, outgoing: Outgoing): AsyncGenerator<Uint8Array> {
  const { objects } = repo;
  const selection = await selectObjects(repo, outgoing);
  const ids: Oid[] = [];
  for (const { id, type } of selection.having("chosen")) {
    if (type === "blob" && outgoing.mayLack && !objects.has(id) && outgoing.mayLack(id)) {
      selection.drop(id);
    } else ids.push(id);
  }
  objects.prefetch(ids);
  using snapshot = repo.database.snapshot();
  const thin = !outgoing.mayLack;
  yield* streamPack(objects, await planToSend(repo, snapshot.packs, selection, { thin }));
}

/** Plans a pack of what was chosen: stored deltas where they serve, and quickly found ones elsewhere. */
export async function planToSend(
  { objects }: Repository,
  packs: readonly PackFile[],
  selection: Selection,
  { thin }: { thin: boolean },
): Promise<Plan> {
  const pace = new Pace();
  const readerHas = (number: number): boolean => thin && selection.standingAt(number) === "known";
  const plan = await pace.run(
    planPack(selection.ids, selection.numbers("chosen"), packs, readerHas),
  );
  await pace.run(searchDeltas(objects, plan, selection, { thin, effort: QUICK }));
  return plan;
}
