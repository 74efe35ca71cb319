/**
 * Split by the bundler's own rule, a command would load a hundred files. So each family gets its own
 * copy of the modules, with only what it uses, merged into a few files. A process runs one command,
 * so it never meets two copies. What `main.ts` imports is the core, which is not copied.
 */
import { extname, normalize, relative } from "pathe";
import type { ModuleTypes, Plugin } from "rolldown";
import { ROOT } from "./checkout.ts";
import { FAMILIES, type Family } from "./families.ts";
import { lazyPrimordials } from "./primordials.ts";

/** The modules that load with each module, by their paths. */
export type Graph = ReadonlyMap<string, readonly string[]>;

/** The originals serve the workers, and the commands that are in no family. */
const SHARED = "shared";

/** How the bundler reads each kind of file, which it cannot tell from a copy's name. */
export const MODULE_TYPES: Readonly<ModuleTypes> = {
  ".ts": "ts",
  ".tsx": "tsx",
  ".json": "json",
  ".css": "text",
};

/** The plugin that makes the copies, each named `PATH?FAMILY`, and the file that a module goes to. */
export function familyCopies(graph: Graph): { plugin: Plugin; chunkOf(id: string): string | null } {
  const core = loadedWith(graph, "main.ts");
  const everyCommand = { commands: Object.values(FAMILIES).flatMap(({ commands }) => commands) };
  const groups = new Map(
    Object.entries({ ...FAMILIES, [SHARED]: everyCommand })
      .map(([name, family]) => [name, groupsOf(graph, family)]),
  );
  const plugin: Plugin = {
    name: "families",
    async resolveId(specifier, importer, options) {
      const [from, own] = importer?.split("?") ?? [];
      const found = await this.resolve(specifier, from, options);
      if (!found || found.external || core.has(found.id)) return found;
      const family = core.has(from) ? familyOf(found.id) : own;
      return family ? { ...found, id: `${found.id}?${family}` } : found;
    },
    load(id) {
      const [path] = id.split("?");
      const code = lazyPrimordials(path) ?? Deno.readTextFileSync(path);
      return { code, moduleType: MODULE_TYPES[extname(path)] ?? "js" };
    },
  };
  function chunkOf(id: string): string | null {
    const [path, family = SHARED] = id.split("?");
    // An entry runs as it loads, so it is never merged.
    if (sourceOf(path) === "main.ts") return null;
    const group = groups.get(family)!.get(path);
    return core.has(path) ? "core" : group ? `${family}-${group}` : null;
  }
  return { plugin, chunkOf };
}

function familyOf(command: string): string | undefined {
  const names = (paths: readonly string[] = []): boolean =>
    paths.some((path) => sourceOf(command).startsWith(`src/cli/${path}`));
  const families = Object.keys(FAMILIES);
  return families.find((name) => names(FAMILIES[name].commands)) ??
    families.find((name) => names(FAMILIES[name].folders));
}

/** For each module, a bit for each member that needs it. Modules with the same bits are merged. */
function groupsOf(graph: Graph, { commands, loads = [] }: Family): Map<string, number> {
  const neededByAll = 2 ** commands.length - 1;
  const groups = new Map<string, number>();
  for (const [bit, source] of [...commands.map((path) => `cli/${path}`), ...loads].entries()) {
    for (const path of loadedWith(graph, `src/${source}`)) {
      const group = groups.get(path) ?? 0;
      if (group !== neededByAll) groups.set(path, group | 1 << bit);
    }
  }
  return groups;
}

/** One of our modules, and all that loads with it. */
function loadedWith(graph: Graph, source: string): Set<string> {
  const paths = new Set(graph.keys().filter((path) => sourceOf(path) === source));
  if (paths.size === 0) throw new Error(`${source} is not in the bundle`);
  for (const path of paths) graph.get(path)?.forEach((imported) => paths.add(imported));
  return paths;
}

function sourceOf(path: string): string {
  return relative(ROOT, normalize(path));
}
