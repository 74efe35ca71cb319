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

/** An object, and how it is stored: enough to tell whether it can and should be streamed. */
interface Stored {
  readonly id: Oid;
  header(): { readonly type: string; readonly size: number } | undefined;
}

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
  const verifyAll = async (source: ObjectSource, stored: Iterable<Stored>): Promise<void> => {
    for (const { id, header } of stored) {
      await attempt(id, () => verifyObject(source, id, header(), inspector));
      if (pace.isDue()) await pace.rest();
      count++;
    }
  };

  const { loose } = database;
  await verifyAll(
    loose,
    loose.withPrefix("").map((id) => ({ id, header: () => loose.header(id) })),
  );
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

async function verifyObject(
  source: ObjectSource,
  id: Oid,
  header: ReturnType<Stored["header"]>,
  inspector: Inspector,
): Promise<void> {
  const { hash } = inspector;
  const chunks = header?.type === "blob" && header.size > LARGE_BLOB && source.stream(id);
  const object = chunks ? undefined : source.find(id);
  const actual = chunks
    ? await hashChunks(hash, { type: "blob", size: header.size }, chunks)
    : object && hashObject(hash, object.type, object.bytes);
  // A `gc` has packed it since it was listed.
  if (actual === undefined) return;
  if (actual !== id) throw new Error("its content does not match its id");
  inspector.inspect(id, object?.type ?? "blob", object?.bytes);
}

/** Bases lie before their deltas, and mostly just before, so this order finds them cached. */
function* inStoredOrder(pack: PackFile): Generator<Stored> {
  const { offsets, idAt } = pack.index.tables();
  for (const place of [...offsets.keys()].sort((a, b) => offsets[a] - offsets[b])) {
    yield { id: idAt(place), header: () => pack.entryAt(offsets[place]) };
  }
}
