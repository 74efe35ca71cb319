import { type InputOptions, type Plugin, rolldown } from "rolldown";
import { filesBelow, remove } from "../../src/files.ts";
import { deno, ROOT } from "./checkout.ts";
import { familyCopies, type Graph, MODULE_TYPES } from "./copies.ts";

/** Bundles the program and its workers into `folder`, as `main.js` and chunks that load on demand. */
export async function bundle(folder: string): Promise<void> {
  const workers = filesBelow(`${ROOT}/src`).filter((path) => path.endsWith("_worker.ts"));
  const entries = ["main.ts", ...workers.map((path) => `src/${path}`)];
  const packages = Deno.makeTempDirSync({ prefix: "waymark-packages-" });
  try {
    const options = optionsFor(entries, await installPackages(packages));
    const { plugin, chunkOf } = familyCopies(await graphOf(options));
    await using build = await rolldown({ ...options, plugins: [plugin] });
    await build.write({
      dir: folder,
      // Deno loads a file more slowly if it holds any other character.
      charset: "ascii",
      // Compressing the syntax too makes no command start sooner.
      minify: { compress: false, mangle: true, codegen: { removeWhitespace: true } },
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf }] },
    });
  } finally {
    remove(packages);
  }
}

/** Lays out the locked packages as the bundler expects them, and gives their folder. */
async function installPackages(folder: string): Promise<string> {
  for (const name of ["deno.json", "deno.lock"]) {
    Deno.copyFileSync(`${ROOT}/${name}`, `${folder}/${name}`);
  }
  const config = `--config=${folder}/deno.json`;
  await deno("install", "--quiet", "--frozen", "--node-modules-dir=auto", config);
  return `${folder}/node_modules`;
}

function optionsFor(entries: readonly string[], packages: string): InputOptions {
  return {
    cwd: ROOT,
    input: Object.fromEntries(entries.map((path) => [path.replace(/\.ts$/, ""), `./${path}`])),
    external: /^node:/,
    // This picks the builds of packages that import no slow `node:` module.
    platform: "browser",
    resolve: { modules: ["node_modules", packages] },
    transform: { jsx: { importSource: "hono/jsx" } },
    moduleTypes: MODULE_TYPES,
    preserveEntrySignatures: false,
    checks: { bundlerTimings: false, ineffectiveDynamicImport: false },
    onwarn(warning): never {
      throw new Error(warning.message);
    },
  };
}

async function graphOf(options: InputOptions): Promise<Graph> {
  const graph = new Map<string, readonly string[]>();
  const recorder: Plugin = {
    name: "graph",
    moduleParsed: ({ id, importedIds }) => void graph.set(id, importedIds),
  };
  await using build = await rolldown({ ...options, plugins: [recorder] });
  await build.generate();
  return graph;
}
