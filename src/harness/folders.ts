import { listFolder, stat } from "../files.ts";
import type { Fields } from "./fields.ts";
import { entriesOf } from "./records.ts";
import { openSource } from "./source.ts";

/** The paths in a folder, in order of name. */
export function pathsIn(folder: string): string[] {
  return listFolder(folder).map(({ name }) => `${folder}/${name}`).sort();
}

/** The transcripts in a folder. */
export function transcriptsIn(folder: string): string[] {
  return pathsIn(folder).filter((path) => /\.jsonl?$/.test(path) && !path.endsWith(".meta.json"));
}

/** When a file was last written, in milliseconds; zero if it is not there. */
export function modifiedAt(path: string): number {
  return stat(path)?.mtime?.getTime() ?? 0;
}

/** The paths, last written first. */
export function newestFirst(paths: readonly string[]): string[] {
  return paths.map((path) => ({ path, time: modifiedAt(path) }))
    .sort((a, b) => b.time - a.time)
    .map(({ path }) => path);
}

/** A transcript's first record, or an empty one. */
export function headerOf(path: string): Fields {
  const [first] = entriesOf(openSource(path), { offset: 0, line: 0 });
  return first?.record ?? {};
}
