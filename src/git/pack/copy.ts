import type { Oid } from "../hash.ts";
import type { Repository } from "../repository.ts";
import type { NewPack } from "./new_pack.ts";
import { Pace } from "./pace.ts";
import type { PackFile } from "./pack_file.ts";
import { planPack } from "./plan.ts";
import { writePack } from "./write_pack.ts";

/** A new pack of these objects, with the bytes and deltas that `packs` already have for them. */
export async function copyObjects(
  { database, objects }: Repository,
  ids: Iterable<Oid>,
  packs: readonly PackFile[],
): Promise<NewPack> {
  return writePack(database.packFolder, objects, await new Pace().run(planPack(ids, packs)));
}
