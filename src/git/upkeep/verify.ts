/** Reads every stored object, as `git fsck` does. */
import { messageOf } from "../../errors.ts";
import type { Oid } from "../hash.ts";
import { IdTable } from "../id_table.ts";
import { scanPack } from "../incoming/indexer.ts";
import type { Inspector } from "../objects/check/inspector.ts";
import { rehash } from "../objects/large.ts";
import type { ObjectSource } from "../objects/store.ts";
import { Pace } from "../pace.ts";
import { checkChecksum } from "../pack/checksum.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { ownPacks } from "../pack/pack_folder.ts";
import type { Repository } from "../repository.ts";

type Report = (subject: string, problem: string) => void;

/** Checks each pack's checksums and each object's id and form. Returns how many objects there are. */
export async function verifyObjects(
  repo: Repository,
  inspector: Inspector,
  report: Report,
): Promise<number> {
  const { database, hash } = repo;
  const pace = new Pace();
  const attempt = (subject: string, check: () => unknown): Promise<unknown> =>
    Promise.try(check).catch((error) => report(subject, messageOf(error)));
  const verifyEach = async (source: ObjectSource, ids: readonly Oid[]): Promise<void> => {
    for (const id of ids) {
      await attempt(id, () => verifyObject(source, id, inspector));
      if (pace.isDue()) await pace.rest();
    }
  };

  const loose = database.loose.list();
  await verifyEach(database.loose, loose);
  using snapshot = database.snapshot();
  const packs = ownPacks(repo, snapshot.packs);
  for (const pack of packs) {
    await attempt(`${pack.stem}.idx`, () => checkChecksum(pack.index.stored, hash));
    await attempt(`${pack.stem}.pack`, async () => {
      if (!await isSound(pack, inspector)) await verifyEach(pack, inStoredOrder(pack));
      await checkChecksum(pack.data, hash);
      const checksum = pack.data.read(pack.data.size - hash.size, hash.size).toHex();
      if (checksum !== pack.index.packChecksum().toHex()) throw new Error("its index is another's");
    });
  }
  await attempt("objects", () => inspector.checkSubmodules(database));
  return packs.reduce((count, { index }) => count + index.count, loose.length);
}

/** Indexes a pack afresh, which is the quickest way through it, but stops at its first fault. */
async function isSound({ data, hash, index }: PackFile, { inspect }: Inspector): Promise<boolean> {
  const ids = new IdTable(hash);
  const { offsets, crcAt } = index.tables();
  const record = (number: number, offset: number, crc: number): void => {
    const place = index.placeAt(ids.view, number * ids.width);
    const agrees = place !== undefined && offsets[place] === offset && crcAt(place) === crc >>> 0;
    if (!agrees) throw new Error("it differs from its index");
  };
  return await scanPack({ data, hash, ids, record }, inspect)
    .then(() => ids.size === index.count, () => false);
}

async function verifyObject(source: ObjectSource, id: Oid, inspector: Inspector): Promise<void> {
  const actual = await rehash(inspector.hash, source, id);
  // A `gc` has packed it since it was listed.
  if (!actual) return;
  if (actual.id !== id) throw new Error("its content does not match its id");
  inspector.inspect(id, actual.type, actual.bytes);
}

/** Bases lie before their deltas, and mostly just before, so this order finds them cached. */
function inStoredOrder(pack: PackFile): Oid[] {
  const { offsets, idAt } = pack.index.tables();
  return [...offsets.keys()].sort((a, b) => offsets[a] - offsets[b]).map(idAt);
}
