import { nativeZlib } from "../bulk.ts";
import { corrupt } from "../object.ts";
import type { ObjectStore } from "../objects/store.ts";
import { checksumOf } from "./checksum.ts";
import { encodeEntries } from "./entries.ts";
import { encodePackHeader } from "./header.ts";
import { layoutOf } from "./layout.ts";
import { NewPack } from "./new_pack.ts";
import type { Planned, Stored } from "./plan.ts";
import { bytesOf } from "./stream_pack.ts";

/** Writes a planned pack, bound for `folder`. Its caller installs it or disposes of it. */
export async function writePack(
  folder: string,
  objects: ObjectStore,
  plan: readonly Planned[],
): Promise<NewPack> {
  using unfinished = new DisposableStack();
  const pack = unfinished.use(new NewPack(folder, objects.hash));
  const { crc32 } = nativeZlib();
  let current: Planned | undefined;
  let crc = 0;
  const finishEntry = (): void => {
    if (!current) return;
    if (current.stored) checkCopied(current, current.stored, crc);
    pack.record(current.id, current.at!, crc);
  };

  pack.data.append(encodePackHeader(plan.length));
  for await (
    const [item, piece] of encodeEntries(objects, plan, { offsetDeltas: true })
  ) {
    if (item !== current) {
      finishEntry();
      [current, crc] = [item, 0];
    }
    for (const chunk of bytesOf(piece)) {
      crc = crc32(chunk, crc);
      pack.data.append(chunk);
    }
  }
  finishEntry();
  pack.data.append(await checksumOf(pack.data, pack.hash, pack.data.size));
  await pack.settle();
  unfinished.move();
  return pack;
}

/** Copied bytes get a new checksum, which must not hide damage that the old one would show. */
function checkCopied({ id }: Planned, { pack, offset, end }: Stored, written: number): void {
  const expected = layoutOf(pack).crcAt(offset);
  if (written === expected) return;
  // The header may have been rewritten, so only the original can tell.
  let crc = 0;
  for (const chunk of bytesOf({ pack, start: offset, end })) crc = nativeZlib().crc32(chunk, crc);
  if (crc !== expected) throw corrupt(`${pack.stem}.pack`, `the entry of ${id} fails its checksum`);
}
