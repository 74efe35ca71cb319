import { failure, isSystemError, messageOf, WaymarkError } from "../../errors.ts";
import type { Chunks } from "../deflate.ts";
import { Inspector, type Tolerance } from "../objects/check/inspector.ts";
import type { Quarantine } from "../objects/quarantine.ts";
import { NewPack } from "../pack/new_pack.ts";
import { checkCollisions } from "./collision.ts";
import { indexPack } from "./indexer.ts";
import { receiveInto } from "./receive.ts";

export interface IngestOptions {
  /** Which harmless faults of old histories to let through. By default, all of them. */
  readonly tolerates?: Tolerance;
  /** Whether its deltas may be built on the repository's own objects. By default, they may. */
  readonly thin?: boolean;
}

/**
 * Takes a pack into quarantine, with bounded memory: every object is hashed and checked, and a thin
 * pack is completed. Whether anything that it refers to is missing is for `checkConnectivity`.
 */
export async function ingestPack(
  quarantine: Quarantine,
  chunks: Chunks,
  { tolerates = () => true, thin = true }: IngestOptions = {},
): Promise<void> {
  using unfinished = new DisposableStack();
  const pack = unfinished.use(new NewPack(quarantine.repo.database.packFolder, quarantine.hash));
  const inspector = new Inspector(quarantine.hash, tolerates);
  let borrowed;
  try {
    await receiveInto(pack, chunks);
    const bases = thin ? quarantine : undefined;
    borrowed = await indexPack(pack, { bases, inspect: inspector.inspect });
  } catch (error) {
    if (error instanceof WaymarkError || isSystemError(error)) throw error;
    throw failure(`the pack is malformed: ${messageOf(error)}`, "send it again");
  }
  if (pack.ids.size === 0) return;
  const { roots, closed } = inspector.summary();
  await checkCollisions(quarantine.repo.database, pack, new Set(borrowed));
  // A borrowed base was not inspected, so what it names is not known.
  quarantine.hold({ pack, roots, closed: closed && borrowed.length === 0 });
  unfinished.move();
  inspector.checkSubmodules(quarantine);
}
