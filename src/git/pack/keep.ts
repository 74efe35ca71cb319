/**
 * Stock git's `repack` drops any pack that no ref leads to, unless a `.keep` file is beside it. So
 * each new pack has one until the refs that lead to it have moved, or what it replaces is gone.
 */
import { remove } from "../../files.ts";
import type { Repository } from "../repository.ts";

/** What such a file says, so that one which a killed writer left can be told from a person's. */
export const INSTALLING = "being installed by Waymark\n";

/** By pack folder: how many writers have refs still to move, and the files that wait for them. */
const waiting = new Map<string, { writers: number; readonly files: string[] }>();

/**
 * Keeps git from every pack that is installed from now until the result is disposed of. Whoever
 * brings or writes objects takes this first, and holds it until refs name them.
 */
export function keepNewPacks({ database: { packFolder } }: Repository): Disposable {
  const wait = waiting.getOrInsert(packFolder, { writers: 0, files: [] });
  wait.writers++;
  return {
    [Symbol.dispose](): void {
      if (--wait.writers > 0) return;
      waiting.delete(packFolder);
      wait.files.forEach(remove);
    },
  };
}

/** Keeps git from one pack, until the result is disposed of and no `keepNewPacks` is held. */
export function keepPack(packFolder: string, name: string): Disposable {
  const file = `${packFolder}/${name}.keep`;
  Deno.writeTextFileSync(file, INSTALLING);
  return {
    [Symbol.dispose](): void {
      const wait = waiting.get(packFolder);
      if (wait) wait.files.push(file);
      else remove(file);
    },
  };
}
