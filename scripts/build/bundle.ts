import * as esbuild from "esbuild";
import { deno, filesBelow, ROOT } from "./checkout.ts";

/**
 * Bundles the program and its workers into `folder`, as `main.js` and chunks that load on demand.
 * The browser platform picks the builds of packages that import no `node:` module, each of which
 * would slow every start.
 */
export async function bundle(folder: string): Promise<void> {
  const workers = filesBelow(`${ROOT}/src`).filter((path) => path.endsWith("_worker.ts"));
  const entries = ["main.ts", ...workers.map((path) => `src/${path}`)];
  const flags = ["--quiet", "--code-splitting", "--platform=browser", "--external=node:*"];
  await deno("bundle", ...entries, ...flags, `--outdir=${folder}`);
  try {
    await Promise.all(
      filesBelow(folder).map(async (path) => {
        const code = await Deno.readTextFile(`${folder}/${path}`);
        await Deno.writeTextFile(`${folder}/${path}`, await shrink(code));
      }),
    );
  } finally {
    await esbuild.stop();
  }
}

/**
 * Smaller code loads sooner. The syntax is left as it is: `deno bundle --minify` also inlines a
 * `using` variable that is read once, and so never disposes of it.
 */
export async function shrink(code: string): Promise<string> {
  const options = { minifyWhitespace: true, minifyIdentifiers: true, format: "esm" } as const;
  return (await esbuild.transform(code, options)).code;
}
