import { messageOf } from "../../errors.ts";
import type { Oid } from "../hash.ts";
import { IdTable } from "../id_table.ts";
import { corrupt } from "../object.ts";
import { Pace, STRIDE } from "../pace.ts";
import { checkChecksum } from "../pack/checksum.ts";
import { crcOf } from "../pack/crc.ts";
import { NewPack } from "../pack/new_pack.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { CHUNK_BYTES } from "../pack/stored_bytes.ts";
import type { Repository } from "../repository.ts";
import { basesFirst } from "./entries.ts";
import { type Plan, planPack } from "./plan.ts";
import { streamPack } from "./stream_pack.ts";

type Home = Pick<Repository, "database" | "objects">;

/** A new pack of these objects, with the bytes and deltas that `packs` already have for them. */
export async function copyObjects(
  repo: Home,
  ids: Iterable<Oid>,
  packs: readonly PackFile[],
): Promise<NewPack> {
  const table = new IdTable(repo.objects.hash);
  const numbers = [...new Set(Iterator.from(ids).map((id) => table.add(id)))];
  return writePack(repo, await new Pace().run(planPack(table, numbers, packs)));
}

/** Writes a planned pack. Its caller installs it or disposes of it. */
export async function writePack({ database, objects }: Home, plan: Plan): Promise<NewPack> {
  // A damaged index would file an object under another id, where it would seem unreachable.
  for (const source of new Set(plan.sources)) {
    if (!source) continue;
    const { index, hash } = source.pack;
    await checkChecksum(index.stored, hash).catch((error) => {
      throw corrupt(index.path, messageOf(error));
    });
  }
  using unfinished = new DisposableStack();
  const pack = unfinished.use(new NewPack(database.packFolder, objects.hash));
  for await (const chunk of streamPack(objects, plan)) pack.data.append(chunk);
  const synced = pack.data.settle();
  await new Pace().run(recordEntries(pack, plan)).finally(() => synced);
  await pack.settle();
  unfinished.move();
  return pack;
}

function* recordEntries(pack: NewPack, plan: Plan): Generator<void> {
  const { ids, offsets } = plan;
  const numbers = basesFirst(plan);
  for (let at = 0; at < numbers.length; at++) {
    const number = numbers[at];
    const end = at + 1 < numbers.length
      ? offsets[numbers[at + 1]]
      : pack.data.size - pack.hash.size;
    const crc = crcOf(pack.data, offsets[number], end);
    checkCopied(plan, number, crc);
    pack.record(pack.ids.addAt(ids.view, number * ids.width), offsets[number], crc);
    if (at % STRIDE === 0 || end - offsets[number] > CHUNK_BYTES) yield;
  }
}

/** Copied bytes get a new checksum, which must not hide damage that the old one would show. */
function checkCopied(plan: Plan, number: number, written: number): void {
  const source = plan.sources[number];
  if (!source) return;
  const place = plan.places[number];
  const expected = source.index.crcAt(place);
  if (written === expected) return;
  // The header may have been rewritten, so only the original can tell.
  const { data, stem } = source.pack;
  if (crcOf(data, source.startOf(place), source.endOf(place)) === expected) return;
  throw corrupt(`${stem}.pack`, `the entry of ${plan.ids.idOf(number)} fails its checksum`);
}
