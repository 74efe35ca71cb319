import * as esbuild from "esbuild";
import { decode } from "../../src/bytes.ts";
import { deno, filesBelow, ROOT } from "./checkout.ts";

/** The browser platform picks the builds of packages that import no slow `node:` module. */
const BUNDLE = ["bundle", "--quiet", "--platform=browser", "--external=node:*"];

/** The MCP SDK uses all of zod. Bundled with the rest, it would make every command load all of it. */
const SDK = "@modelcontextprotocol/sdk";
const SDK_IMPORT = new RegExp(`(?<=from )"${SDK}/[^"]+"`, "g");
const SDK_FILE = "mcp-sdk.js";

/** Bundles the program and its workers into `folder`, as `main.js` and chunks that load on demand. */
export async function bundle(folder: string): Promise<void> {
  const workers = filesBelow(`${ROOT}/src`).filter((path) => path.endsWith("_worker.ts"));
  const entries = ["main.ts", ...workers.map((path) => `src/${path}`)];
  await deno(
    ...BUNDLE,
    "--code-splitting",
    `--external=${SDK}/*`,
    `--outdir=${folder}`,
    ...entries,
  );

  const chunks = new Map(
    filesBelow(folder).map((name) => [name, Deno.readTextFileSync(`${folder}/${name}`)]),
  );
  chunks.set(
    SDK_FILE,
    await bundleTogether(
      folder,
      [...chunks.values()].flatMap((code) => code.match(SDK_IMPORT) ?? []),
    ),
  );
  try {
    await Promise.all(
      chunks.entries().map(async ([name, code]) => {
        await Deno.writeTextFile(
          `${folder}/${name}`,
          await shrink(code.replace(SDK_IMPORT, `"./${SDK_FILE}"`)),
        );
      }),
    );
  } finally {
    await esbuild.stop();
  }
}

/** One module that exports all that these quoted specifiers do. */
async function bundleTogether(folder: string, specifiers: readonly string[]): Promise<string> {
  const path = `${folder}/${SDK_FILE}`;
  Deno.writeTextFileSync(path, specifiers.map((from) => `export * from ${from};\n`).join(""));
  return decode(await deno(...BUNDLE, "--config=deno.json", path));
}

/**
 * Smaller code loads sooner. The syntax is left as it is: `deno bundle --minify` also inlines a
 * `using` variable that is read once, and so never disposes of it.
 */
async function shrink(code: string): Promise<string> {
  const options = { minifyWhitespace: true, minifyIdentifiers: true, format: "esm" } as const;
  return (await esbuild.transform(code, options)).code;
}
