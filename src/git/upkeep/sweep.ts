import { ifPresent, listFolder, readText, remove, stat } from "../../files.ts";
import { INSTALLING } from "../pack/keep.ts";
import { GOING } from "../pack/pack_folder.ts";
import { TEMPORARY_PREFIX } from "../pack/spool.ts";
import type { Repository } from "../repository.ts";

/** A writer of ours locks its file as soon as it has made it, or is done with it in an instant. */
const UNLOCKED_MS = 60_000;
/** A file that nobody locks, such as one of git's, is left for as long as `git gc` leaves it. */
const ABANDONED_MS = 24 * 60 * 60_000;

/** Removes the half-written files that killed processes left among the objects, and counts them. */
export function sweepTemporaries({ database }: Repository): number {
  const fans = listFolder(database.folder)
    .filter(({ name }) => /^[0-9a-f]{2}$/.test(name))
    .map(({ name }) => `${database.folder}/${name}`);
  const dead = [database.folder, database.packFolder, ...fans].flatMap(leftoversIn);
  dead.forEach(remove);
  return dead.length;
}

/** The paths of such files in one folder. */
export function leftoversIn(folder: string): string[] {
  const names = new Set(listFolder(folder).map(({ name }) => name));
  const isLeftover = (name: string): boolean => {
    const path = `${folder}/${name}`;
    if (name.startsWith(TEMPORARY_PREFIX)) return isOlder(path, UNLOCKED_MS) && !isLocked(path);
    if (/^\.?tmp[-_]/.test(name)) return isOlder(path, ABANDONED_MS);
    const [, stem, extension] = /^(.+)\.(\w+)$/.exec(name) ?? [];
    if (!stem) return false;
    const keep = `${folder}/${stem}.keep`;
    const wasInstalling = names.has(`${stem}.keep`) && isOlder(keep, ABANDONED_MS) &&
      readText(keep) === INSTALLING;
    if (names.has(`${stem}.idx`) || stat(`${folder}/${stem}.idx`)) {
      return extension === GOING || (extension === "keep" && wasInstalling);
    }
    // Any other pack with no index has lost it, and may be the only copy of its objects.
    return names.has(`${stem}.${GOING}`) || wasInstalling ||
      (/^(rev|mtimes|promisor)$/.test(extension) && !names.has(`${stem}.pack`) &&
        isOlder(path, ABANDONED_MS));
  };
  // In this order a pack goes before the files that say it may.
  return [...names].filter(isLeftover).sort().reverse().map((name) => `${folder}/${name}`);
}

function isOlder(path: string, age: number): boolean {
  return Date.now() - (stat(path)?.mtime?.getTime() ?? Infinity) > age;
}

function isLocked(path: string): boolean {
  using file = ifPresent(() => Deno.openSync(path));
  return file !== undefined && !file.tryLockSync(true);
}
