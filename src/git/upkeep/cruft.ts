/**
 * Unreachable objects wait in a cruft pack (gitformat-pack), whose `.mtimes` file gives each a time.
 * Waymark records when it first found the object unreachable, so a deleted branch gets a full grace.
 */
import { concat, viewOf } from "../../bytes.ts";
import { readBytes } from "../../files.ts";
import { digest, type Oid } from "../hash.ts";
import type { NewPack } from "../pack/new_pack.ts";
import type { PackFile } from "../pack/pack_file.ts";

const SIGNATURE = 0x4d544d45;
const HEADER_BYTES = 12;

/** Gives the time in seconds of the object at a place. Without a sound `.mtimes`, `otherwise`. */
export function timesOf(pack: PackFile, otherwise: number): (place: number) => number {
  const { hash } = pack;
  const bytes = readBytes(`${pack.stem}.mtimes`);
  const isSound = bytes?.length === HEADER_BYTES + 4 * pack.index.count + 2 * hash.size &&
    digest(hash, bytes.subarray(0, -hash.size)).toHex() === bytes.subarray(-hash.size).toHex();
  const view = isSound ? viewOf(bytes) : undefined;
  return (place) => view?.getUint32(HEADER_BYTES + 4 * place) ?? otherwise;
}

/** The `.mtimes` file of a complete pack. */
export function encodeTimes(pack: NewPack, times: ReadonlyMap<Oid, number>): Uint8Array {
  const { ids, hash } = pack;
  const words = [SIGNATURE, 1, hash.name === "sha1" ? 1 : 2]
    .concat(Array.from(ids.sorted(), (number) => times.get(ids.idOf(number))!));
  const table = new Uint8Array(4 * words.length);
  const view = viewOf(table);
  words.forEach((word, place) => view.setUint32(4 * place, word));
  const body = concat([table, pack.checksum()]);
  return concat([body, digest(hash, body)]);
}
