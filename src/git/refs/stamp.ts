/**
 * Stamps: short texts that say, without reading a file, that it has not changed. Unlike
 * notifications they have no per-user limit, drop nothing and work on every file system.
 */
import { listFolder, stat } from "../../files.ts";

/** A file's time moves in ticks. Some file systems keep only every other whole second. */
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/** `null` while a file is so fresh that it could change again and keep its time. */
export type Stamp = string | null;

/**
 * Differs once one of these files, or a name directly in one of these folders, has changed.
 * Take it before reading what it stands for.
 */
export function stampOf(...paths: readonly string[]): Stamp {
  const stamps = paths.map(stampOfOne);
  return stamps.includes(null) ? null : stamps.join();
}

/** Differs once a ref under these prefixes has moved: git renames it, which dates its folder. */
export function stampOfRefs(commonDir: string, prefixes: readonly string[] = ["refs/"]): Stamp {
  const folders = prefixes.flatMap((prefix) =>
    withSubfolders(`${commonDir}/${prefix.slice(0, prefix.lastIndexOf("/"))}`)
  );
  return stampOf(`${commonDir}/packed-refs`, `${commonDir}/reftable/tables.list`, ...folders);
}

/** Whether it is certain that nothing changed between two stamps. */
export function isUnchanged(before: Stamp | undefined, now: Stamp): boolean {
  return now !== null && now === before;
}

function stampOfOne(path: string): Stamp {
  const now = Date.now();
  const info = stat(path);
  if (!info) return "absent";
  const modified = info.mtime!.getTime();
  const tick = modified % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  const isFresh = modified > now - tick && modified < Date.now() + tick;
  return isFresh ? null : `${info.ino} ${info.size} ${modified} ${+info.ctime!}`;
}

function withSubfolders(folder: string): string[] {
  const below = listFolder(folder).filter(({ isDirectory }) => isDirectory);
  return [folder, ...below.flatMap(({ name }) => withSubfolders(`${folder}/${name}`))];
}
