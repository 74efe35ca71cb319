import { failure, messageOf, WaymarkError } from "../../errors.ts";
import type { Chunks } from "../deflate.ts";
import { Inspector, type Tolerance } from "../objects/check/inspector.ts";
import type { Quarantine } from "../objects/quarantine.ts";
import { indexPack } from "./indexer.ts";
import { NewPack } from "./new_pack.ts";
import { receiveInto } from "./receive.ts";

export interface IngestOptions {
  /** Which harmless faults of old histories to let through. By default, all of them. */
  readonly tolerates?: Tolerance;
}

/**
 * Takes a pack into quarantine, with bounded memory: every object is hashed and checked, and a thin
 * pack is completed. Whether anything that it refers to is missing is for `checkConnectivity`.
 */
export async function ingestPack(
  quarantine: Quarantine,
  chunks: Chunks,
  { tolerates = () => true }: IngestOptions = {},
): Promise<void> {
  using unfinished = new DisposableStack();
  const pack = unfinished.use(new NewPack(quarantine.repo.database.packFolder, quarantine.hash));
  const inspector = new Inspector(quarantine.hash, tolerates);
  let borrowed;
  try {
    await receiveInto(pack, chunks);
    borrowed = await indexPack(pack, { bases: quarantine, inspect: inspector.inspect });
  } catch (error) {
    if (error instanceof WaymarkError || isSystemError(error)) throw error;
    throw failure(`the pack is malformed: ${messageOf(error)}`, "send it again");
  }
  if (pack.ids.size === 0) return;
  quarantine.hold({ pack, borrowed, ...inspector.summary() });
  unfinished.move();
  inspector.checkSubmodules(quarantine);
}

function isSystemError(error: unknown): boolean {
  return error instanceof Error && / \(os error \d+\)/.test(error.message);
}
