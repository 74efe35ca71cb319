/**
 * Purges that are owed. A process may die between a tombstone's ref and the deletion of its target,
 * so it first leaves a note of the logs, locked while it lives, for the next writer to find.
 */
import { encode } from "../bytes.ts";
import { foreseen } from "../errors.ts";
import {
  ifPresent,
  listFolder,
  openInFolder,
  readText,
  remove,
  syncFolder,
  writeAll,
} from "../files.ts";
import type { Repository } from "../git/repository.ts";
import type { Hub } from "../hub/hub.ts";

/** A note of logs to purge. Disposing of it unpaid leaves it to the next writer. */
export interface Debt extends Disposable {
  pay(): Promise<void>;
}

/** Notes, on disk before it returns, that these logs are about to need a purge. */
export function owePurge(hub: Hub, refs: readonly string[]): Debt {
  const draft = `${folderOf(hub)}.${crypto.randomUUID()}`;
  const path = `${folderOf(hub)}/${crypto.randomUUID()}`;
  Deno.mkdirSync(folderOf(hub), { recursive: true });
  // It is locked before it gets its name, so that nobody takes it for a dead process's.
  const note = openInFolder(draft, { write: true, createNew: true });
  try {
    note.lockSync(true);
    writeAll(note, encode(refs.map((ref) => `${ref}\n`).join("")));
    note.syncDataSync();
    Deno.renameSync(draft, path);
    syncFolder(folderOf(hub));
  } catch (error) {
    note.close();
    remove(draft);
    throw error;
  }
  return { pay: () => purge(hub, refs, path), [Symbol.dispose]: () => note.close() };
}

/** Whether any purge is noted, by a process that is dead or alive. */
export function owesPurges(repo: Repository): boolean {
  return listFolder(folderOf({ repo })).length > 0;
}

/** Does the purges that dead processes owed. */
export async function finishPurges(hub: Hub): Promise<void> {
  for (const { name } of listFolder(folderOf(hub))) {
    const path = `${folderOf(hub)}/${name}`;
    using note = ifPresent(() => Deno.openSync(path));
    if (!note?.tryLockSync(false)) continue;
    try {
      await purge(hub, readText(path)?.match(/\S+/g) ?? [], path);
    } catch (error) {
      // One broken log must not stop every other write.
      hub.context.warn(`redacted content is still to be deleted: ${foreseen(error).message}`);
    }
  }
}

async function purge(hub: Hub, refs: readonly string[], note: string): Promise<void> {
  const { purgeRedacted } = await import("../hub/purge.ts");
  await purgeRedacted(hub, refs);
  remove(note);
}

function folderOf({ repo }: Pick<Hub, "repo">): string {
  return `${repo.commonDir}/waymark/purges`;
}
