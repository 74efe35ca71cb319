import { basename } from "pathe";
import { type Plugin, rolldown } from "rolldown";
import { filesBelow } from "./checkout.ts";
import { FAMILIES } from "./families.ts";
import { withLazyPrimordials } from "./primordials.ts";

/** The code of each file that `deno bundle` wrote, by its name. */
type Draft = ReadonlyMap<string, string>;

/**
 * `deno bundle` splits code into hundreds of chunks, and a command would load a hundred. This gives
 * each family its own copy of the chunks, with only what it uses, merged into a few files. A process
 * runs one command, so it never meets two copies. What `main.js` imports is not copied.
 *
 * It shortens names and leaves the syntax alone: the minifier of `deno bundle` inlines a `using`
 * variable that is read once, and so never disposes of it.
 */
export async function regroup(
  from: string,
  entries: readonly string[],
  folder: string,
): Promise<void> {
  const draft: Draft = new Map(
    filesBelow(from).map((name) => [name, Deno.readTextFileSync(`${from}/${name}`)]),
  );
  const core = importsOf(draft, "main.js");
  await using build = await rolldown({
    input: Object.fromEntries(entries.map((entry) => [entry, `shared:${entry}.js`])),
    external: /^node:/,
    platform: "neutral",
    preserveEntrySignatures: false,
    logLevel: "silent",
    plugins: [copyForFamilies(draft, core)],
  });
  const users = new Map(
    Object.entries(FAMILIES).map(([name, members]) => [name, usersIn(draft, members)]),
  );
  users.set("shared", usersIn(draft, Object.values(FAMILIES).flat()));
  const name = (id: string): string | null => {
    const [family, file] = id.split(":");
    // An entry runs as it loads, so it is never merged.
    if (entries.some((entry) => file === `${entry}.js`)) return null;
    const needed = users.get(family)?.get(file);
    return core.has(file) ? "core" : needed ? `${family}-${needed}` : null;
  };
  await build.write({
    dir: folder,
    minify: { compress: false, mangle: true, codegen: { removeWhitespace: true } },
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name }] },
  });
}

/** Names each module `FAMILY:FILE`. It is in its importer's family, unless it begins its own. */
function copyForFamilies(draft: Draft, core: ReadonlySet<string>): Plugin {
  const commands = new Map(
    Object.entries(FAMILIES).flatMap(([family, members]) =>
      members.filter((source) => source.startsWith("src/cli/")).map((
        source,
      ) => [fileOf(draft, source), family])
    ),
  );
  return {
    name: "families",
    resolveId(specifier, importer) {
      if (importer === undefined) return specifier;
      const [file, [family, from]] = [basename(specifier), importer.split(":")];
      if (core.has(file)) return `shared:${file}`;
      return `${core.has(from) && commands.get(file) || family}:${file}`;
    },
    load: (id) => withLazyPrimordials(draft.get(id.split(":")[1])!),
  };
}

/** For each file, a bit for each member that imports it, directly or not. */
function usersIn(draft: Draft, members: readonly string[]): Map<string, number> {
  const users = new Map<string, number>();
  for (const [bit, source] of members.entries()) {
    for (const file of importsOf(draft, fileOf(draft, source))) {
      users.set(file, (users.get(file) ?? 0) | 1 << bit);
    }
  }
  return users;
}

/** A file, and all that loads with it. */
function importsOf(draft: Draft, file: string): Set<string> {
  const files = new Set([file]);
  for (const next of files) {
    for (const [, name] of draft.get(next)!.matchAll(/^(?:import|.* from) "\.\/(.+)";$/gm)) {
      files.add(name);
    }
  }
  return files;
}

function fileOf(draft: Draft, source: string): string {
  const file = draft.keys().find((name) => draft.get(name)!.includes(`// ${source}\n`));
  if (file === undefined) throw new Error(`${source} is not in the bundle`);
  return file;
}
