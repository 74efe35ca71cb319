import { ifPresent, listFolder, readText, remove, stat } from "../../files.ts";
import { INSTALLING } from "../pack/new_pack.ts";
import { TEMPORARY_PREFIX } from "../pack/spool.ts";
import type { Repository } from "../repository.ts";

/** A writer of ours locks its file as soon as it has made it, or is done with it in an instant. */
const UNLOCKED_MS = 60_000;
/** Stock git locks nothing, so its files are left for as long as `git gc` leaves them. */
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
    if (name.endsWith(".keep")) return isOlder(path, UNLOCKED_MS) && readText(path) === INSTALLING;
    const index = name.replace(/\.(pack|rev|mtimes|promisor)$/, ".idx");
    const isStray = !names.has(index) && !stat(`${folder}/${index}`);
    return (isStray || /^\.?tmp[-_]/.test(name)) && isOlder(path, ABANDONED_MS);
  };
  return [...names].filter(isLeftover).map((name) => `${folder}/${name}`);
}

function isOlder(path: string, age: number): boolean {
  return Date.now() - (stat(path)?.mtime?.getTime() ?? Infinity) > age;
}

function isLocked(path: string): boolean {
  using file = ifPresent(() => Deno.openSync(path));
  return file !== undefined && !file.tryLockSync(true);
}
