import { basename } from "pathe";
import { type Plugin, rolldown } from "rolldown";
import { type Draft, fileOf, importsOf, readDraft, sourcesIn } from "./draft.ts";
import { FAMILIES, type Family } from "./families.ts";
import { withLazyPrimordials } from "./primordials.ts";

/** The copy that the workers use, and the commands that are in no family. */
const SHARED = "shared";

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
  const draft = readDraft(from);
  const core = importsOf(draft, "main.js");
  await using build = await rolldown({
    input: Object.fromEntries(entries.map((entry) => [entry, `${SHARED}:${entry}.js`])),
    external: /^node:/,
    platform: "neutral",
    preserveEntrySignatures: false,
    logLevel: "silent",
    plugins: [copyForFamilies(draft, core)],
  });

  const everyCommand = { commands: Object.values(FAMILIES).flatMap(({ commands }) => commands) };
  const groups = new Map(
    Object.entries({ ...FAMILIES, [SHARED]: everyCommand })
      .map(([name, family]) => [name, groupsOf(draft, family)]),
  );
  const name = (id: string): string | null => {
    const [family, file] = id.split(":");
    // An entry runs as it loads, so it is never merged.
    if (entries.some((entry) => file === `${entry}.js`)) return null;
    const group = groups.get(family)?.get(file);
    return core.has(file) ? "core" : group ? `${family}-${group}` : null;
  };
  await build.write({
    dir: folder,
    minify: { compress: false, mangle: true, codegen: { removeWhitespace: true } },
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name }] },
  });
}

/** Names each module `FAMILY:FILE`. It is in its importer's family, unless it is a command. */
function copyForFamilies(draft: Draft, core: ReadonlySet<string>): Plugin {
  const families = Object.entries(FAMILIES);
  function familyOf(file: string): string {
    const names = (paths: readonly string[] = []): boolean =>
      paths.some((path) => sourcesIn(draft, file).at(-1)?.startsWith(`src/cli/${path}`));
    const found = families.find(([, { commands }]) => names(commands)) ??
      families.find(([, { folders }]) => names(folders));
    return found?.[0] ?? SHARED;
  }
  return {
    name: "families",
    resolveId(specifier, importer) {
      if (importer === undefined) return specifier;
      const [family, from] = importer.split(":");
      const file = basename(specifier);
      return `${core.has(file) ? SHARED : core.has(from) ? familyOf(file) : family}:${file}`;
    },
    load: (id) => withLazyPrimordials(draft.get(id.split(":")[1])!),
  };
}

/** For each file, a bit for each member that needs it. Files with the same bits are merged. */
function groupsOf(draft: Draft, { commands, loads = [] }: Family): Map<string, number> {
  const neededByAll = 2 ** commands.length - 1;
  const groups = new Map<string, number>();
  for (const [bit, source] of [...commands.map((path) => `cli/${path}`), ...loads].entries()) {
    for (const file of importsOf(draft, fileOf(draft, `src/${source}`))) {
      const group = groups.get(file) ?? 0;
      if (group !== neededByAll) groups.set(file, group | 1 << bit);
    }
  }
  return groups;
}
