import { deno, filesBelow, ROOT } from "./checkout.ts";

/**
 * Bundles the program and its workers into `folder`, as `main.js` and chunks that load on demand.
 * The browser platform picks the builds of packages that import no `node:` module, each of which
 * would slow every start.
 */
export async function bundle(folder: string): Promise<void> {
  const workers = filesBelow(`${ROOT}/src`).filter((path) => path.endsWith("_worker.ts"));
  const entries = ["main.ts", ...workers.map((path) => `src/${path}`)];
  await deno(
    "bundle",
    ...entries,
    "--quiet",
    "--minify",
    "--code-splitting",
    "--platform=browser",
    `--outdir=${folder}`,
    "--external=node:*",
  );
}
