import { listFolder, stat } from "../../files.ts";

/** A file's time moves in ticks, so one this fresh could change again and keep it. */
const TICK_MS = 20;

/**
 * A value that differs whenever one of these files, or a name in one of these folders, has changed.
 * Git moves a ref by renaming, which dates its folder. Looking is cheap, and unlike notifications
 * it has no per-user limit, drops nothing and works on every file system.
 */
export function stampOf(...paths: readonly string[]): string {
  return paths.map((path) => {
    const info = stat(path);
    if (info === undefined) return "-";
    const changed = info.mtime!.getTime();
    const own = Math.abs(Date.now() - changed) < TICK_MS ? crypto.randomUUID() : changed;
    const folders = info.isDirectory ? listFolder(path).filter((entry) => entry.isDirectory) : [];
    return `${own}:${info.size}(${stampOf(...folders.map(({ name }) => `${path}/${name}`))})`;
  }).join();
}
