/** Reads every stored object, as `git fsck` does. */
import { messageOf } from "../../errors.ts";
import type { Oid } from "../hash.ts";
import { hashObject } from "../object.ts";
import { checkChecksum } from "../pack/checksum.ts";
import { Pace } from "../pack/pace.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { ownPacks } from "../pack/pack_folder.ts";
import type { Repository } from "../repository.ts";
import { Inspector, type Tolerance } from "./check/inspector.ts";
import { hashChunks, LARGE_BLOB } from "./large.ts";
import type { ObjectSource } from "./store.ts";

/** Checks each pack's checksums and each object's id and form. Returns how many objects there are. */
export async function verifyObjects(
  repo: Repository,
  tolerates: Tolerance,
  report: (subject: string, problem: string) => void,
): Promise<number> {
  const { database, hash } = repo;
  const pace = new Pace();
  const inspector = new Inspector(hash, tolerates);
  const attempt = async (subject: string, check: () => unknown): Promise<void> => {
    try {
      await check();
    } catch (error) {
      report(subject, messageOf(error));
    }
  };

  let count = 0;
  const verifyAll = async (source: ObjectSource, ids: readonly Oid[]): Promise<void> => {
    for (const id of ids) {
      await attempt(id, () => verifyObject(source, id, inspector));
      if (pace.isDue()) await pace.rest();
    }
    count += ids.length;
  };

  await verifyAll(database.loose, database.loose.withPrefix(""));
  using snapshot = database.snapshot();
  for (const pack of ownPacks(repo, snapshot.packs)) {
    await attempt(`${pack.stem}.idx`, () => checkChecksum(pack.index.stored, hash));
    await attempt(`${pack.stem}.pack`, async () => {
      await verifyAll(pack, inStoredOrder(pack));
      await checkChecksum(pack.data, hash);
      const checksum = pack.data.read(pack.data.size - hash.size, hash.size).toHex();
      if (checksum !== pack.index.packChecksum().toHex()) throw new Error("its index is another's");
    });
  }
  await attempt("objects", () => inspector.checkSubmodules(database));
  return count;
}

async function verifyObject(source: ObjectSource, id: Oid, inspector: Inspector): Promise<void> {
  const { hash } = inspector;
  const header = source.header(id);
  // A `gc` has packed it since it was listed.
  if (!header) return;
  const { type, size } = header;
  const chunks = type === "blob" && size > LARGE_BLOB ? source.stream(id) : undefined;
  const bytes = chunks ? undefined : source.find(id)?.bytes;
  const actual = chunks
    ? await hashChunks(hash, header, chunks)
    : bytes && hashObject(hash, type, bytes);
  if (actual === undefined) return;
  if (actual !== id) throw new Error("its content does not match its id");
  inspector.inspect(id, type, bytes);
}

/** Bases lie just before their deltas, so this order finds them cached. */
function inStoredOrder({ index }: PackFile): Oid[] {
  const { offsets, idAt } = index.tables();
  return [...offsets.keys()].sort((a, b) => offsets[a] - offsets[b]).map(idAt);
}
