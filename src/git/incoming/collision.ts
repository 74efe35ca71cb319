/**
 * SHA-1 collisions can be made. Whichever object came first must stay the one that its id names, and
 * a new pack would hide a loose copy. So, as in git, an object that arrives again is compared.
 */
import { foreseen, refusal } from "../../errors.ts";
import { type Oid, SHA256 } from "../hash.ts";
import type { IdTable } from "../id_table.ts";
import type { ObjectDatabase } from "../objects/database.ts";
import { rehash } from "../objects/large.ts";
import type { ObjectSource } from "../objects/store.ts";
import { Pace, STRIDE } from "../pace.ts";
import type { NewPack } from "../pack/new_pack.ts";

/** Throws if the database has other content than the pack under an id that it did not lend it. */
export async function checkCollisions(
  database: ObjectDatabase,
  pack: NewPack,
  borrowed: ReadonlySet<Oid>,
): Promise<void> {
  if (database.hash.name !== "sha1") return;
  const pace = new Pace();
  let incoming: ObjectSource | undefined;
  for (const id of await pace.run(heldAmong(database, pack.ids))) {
    if (pace.isDue()) await pace.rest();
    if (borrowed.has(id)) continue;
    // A copy that is damaged is no rival, and the new one mends it.
    const ours = await rehash(SHA256, database, id).catch((error) => void foreseen(error));
    if (!ours || ours.id === (await rehash(SHA256, incoming ??= pack.open(), id))?.id) continue;
    throw refusal(
      `object ${id} is here already with other content: that is a SHA-1 collision`,
      "rewrite the history without it",
    );
  }
}

/** Those of the ids that the database has, in their order. Nearly always, that is none. */
function* heldAmong(database: ObjectDatabase, ids: IdTable): Generator<void, Oid[]> {
  const held = new Set<number>();
  const fans = new Set<number>();
  for (let number = 0; number < ids.size; number++) fans.add(ids.view.getUint8(number * ids.width));
  // Loose files first, as a `gc` moves objects from them into packs.
  const loose = database.looseFolders().flatMap((folder) =>
    folder.inFans((fan) => fans.has(parseInt(fan, 16)))
  );
  for (const id of loose) if (ids.has(id)) held.add(ids.numberOf(id)!);
  using snapshot = database.snapshot();
  for (const { index } of snapshot.packs) {
    for (let number = 0; number < ids.size; number++) {
      if (index.placeAt(ids.view, number * ids.width) !== undefined) held.add(number);
      if (number % STRIDE === 0) yield;
    }
  }
  return Array.from(new Uint32Array(held).sort(), (number) => ids.idOf(number));
}
