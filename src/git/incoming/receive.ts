import { refusal } from "../../errors.ts";
import type { Chunks } from "../deflate.ts";
import { checkChecksum } from "../pack/checksum.ts";
import { PACK_HEADER_BYTES, parsePackHeader } from "../pack/header.ts";
import { MAX_PACK_BYTES, MAX_PACK_OBJECTS } from "../pack/limits.ts";
import type { NewPack } from "../pack/new_pack.ts";
import { mebibytes } from "./allowance.ts";

const IN_PARTS =
  "send the history a part at a time: `git push REMOTE OLDER:refs/heads/BRANCH` first";

/** Stores a pack as it arrives, refusing it as soon as it is past a limit, and checks its hash. */
export async function receiveInto({ data, hash }: NewPack, chunks: Chunks): Promise<void> {
  let count: number | undefined;
  for await (const chunk of chunks) {
    if (data.size + chunk.length > MAX_PACK_BYTES) {
      throw refusal(`the pack is larger than ${mebibytes(MAX_PACK_BYTES)}`, IN_PARTS);
    }
    data.append(chunk);
    if (data.size < PACK_HEADER_BYTES) continue;
    count ??= parsePackHeader(data.read(0, PACK_HEADER_BYTES));
    if (count > MAX_PACK_OBJECTS) {
      throw refusal(`the pack has more than ${MAX_PACK_OBJECTS} objects`, IN_PARTS);
    }
  }
  if (data.size < PACK_HEADER_BYTES + hash.size) throw new Error("it is cut short");
  await checkChecksum(data, hash);
}
