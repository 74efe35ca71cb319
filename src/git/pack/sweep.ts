import { ifPresent, listFolder, remove, stat } from "../../files.ts";
import type { Repository } from "../repository.ts";
import { TEMPORARY_PREFIX } from "./spool.ts";

/** A writer of ours locks its file as soon as it has made it, or is done with it in an instant. */
const UNLOCKED_MS = 60_000;
/** Stock git locks nothing, so its files are left for as long as `git gc` leaves them. */
const ABANDONED_MS = 24 * 60 * 60_000;

/** Removes the half-written files that killed processes left among the objects, and counts them. */
export function sweepTemporaries({ database }: Repository, now: number = Date.now()): number {
  const isOlder = (path: string, age: number): boolean =>
    now - (stat(path)?.mtime?.getTime() ?? now) > age;
  const fans = listFolder(database.folder).filter(({ name }) => /^[0-9a-f]{2}$/.test(name));
  const folders = [
    database.folder,
    database.packFolder,
    ...fans.map(({ name }) => `${database.folder}/${name}`),
  ];

  const dead = folders.flatMap((folder) =>
    listFolder(folder).map(({ name }) => [name, `${folder}/${name}`]).filter(([name, path]) => {
      if (name.startsWith(TEMPORARY_PREFIX)) return isOlder(path, UNLOCKED_MS) && !isLocked(path);
      const isPartOfPack = /\.(pack|rev|mtimes|promisor)$/.test(name);
      const isStray = isPartOfPack && !stat(path.replace(/\w+$/, "idx"));
      return (isStray || /^\.?tmp[-_]/.test(name)) && isOlder(path, ABANDONED_MS);
    })
  );
  for (const [, path] of dead) remove(path);
  return dead.length;
}

function isLocked(path: string): boolean {
  using file = ifPresent(() => Deno.openSync(path));
  return file !== undefined && !file.tryLockSync(true);
}
