import { resolve } from "pathe";
import { rolldown } from "rolldown";
import { filesBelow } from "./checkout.ts";

/** What agents run on every turn, and so what is worth starting from few files. */
const HOT = [
  "main.ts",
  "src/cli/point/save.ts",
  "src/cli/point/resume.ts",
  "src/cli/provenance/why.ts",
  "src/cli/session/open.ts",
  "src/cli/sync/sync.ts",
  "src/cli/session/show.ts",
  "src/cli/serve/credential_helper.ts",
  "src/verbs/serve/credential.ts",
  "src/cli/task/claim.ts",
  "src/cli/task/list.ts",
  "src/cli/trust/whoami.ts",
  "src/cli/capture/hook.ts",
  "src/capture/hooks/prompt.ts",
  "src/capture/hooks/stop.ts",
  "src/capture/hooks/commit.ts",
  "src/capture/signed/sessions.ts",
];

/**
 * `deno bundle` splits code into hundreds of chunks, and a command loads a hundred. This merges those
 * that the same hot modules need, and shortens names. It leaves the syntax alone: the minifier of
 * `deno bundle` inlines a `using` variable that is read once, and so never disposes of it.
 */
export async function regroup(
  draft: string,
  entries: readonly string[],
  folder: string,
): Promise<void> {
  const users = usersOfChunks(draft);
  const input = Object.fromEntries(entries.map((entry) => [entry, resolve(draft, `${entry}.js`)]));
  await using build = await rolldown({
    input,
    external: /^node:/,
    platform: "neutral",
    treeshake: false,
    preserveEntrySignatures: false,
    logLevel: "silent",
  });
  const name = (path: string): string | null => {
    // Only plain chunks are merged: an entry runs as it loads.
    const needed = /chunk-\w+\.js$/.test(path) && users.get(resolve(path));
    return needed ? `shared-${needed}` : null;
  };
  await build.write({
    dir: folder,
    minify: { compress: false, mangle: true, codegen: { removeWhitespace: true } },
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name }] },
  });
}

/** For each chunk, a bit for each hot module that imports it, directly or not. */
function usersOfChunks(draft: string): Map<string, number> {
  const chunks = new Map(
    filesBelow(draft).map((
      name,
    ) => [resolve(draft, name), Deno.readTextFileSync(`${draft}/${name}`)]),
  );
  const users = new Map<string, number>();
  for (const [bit, source] of HOT.entries()) {
    const own = chunks.keys().find((path) => chunks.get(path)!.includes(`// ${source}\n`));
    if (own === undefined) throw new Error(`${source} is not in the bundle`);
    const needed = new Set([own]);
    for (const path of needed) {
      users.set(path, (users.get(path) ?? 0) | 1 << bit);
      for (const [, name] of chunks.get(path)!.matchAll(/^(?:import|.* from) "\.\/(.+)";$/gm)) {
        needed.add(resolve(draft, name));
      }
    }
  }
  return users;
}
