import { filesBelow } from "./checkout.ts";

/** The code of each file that `deno bundle` wrote, by its name. */
export type Draft = ReadonlyMap<string, string>;

export function readDraft(folder: string): Draft {
  const names = filesBelow(folder);
  return new Map(names.map((name) => [name, Deno.readTextFileSync(`${folder}/${name}`)]));
}

/** A file, and all that loads with it. */
export function importsOf(draft: Draft, file: string): Set<string> {
  const files = new Set([file]);
  for (const next of files) {
    for (const [, name] of draft.get(next)!.matchAll(/^(?:import|.* from) "\.\/(.+)";$/gm)) {
      files.add(name);
    }
  }
  return files;
}

/** Our modules in a file, in the order that they run. The bundler names each in a comment. */
export function sourcesIn(draft: Draft, file: string): string[] {
  return draft.get(file)!.match(/(?<=^\/\/ )src\/.+/gm) ?? [];
}

export function fileOf(draft: Draft, source: string): string {
  const file = draft.keys().find((name) => draft.get(name)!.includes(`// ${source}\n`));
  if (file === undefined) throw new Error(`${source} is not in the bundle`);
  return file;
}
