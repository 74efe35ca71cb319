import { remove } from "../../src/files.ts";
import { deno, filesBelow, ROOT } from "./checkout.ts";
import { regroup } from "./regroup.ts";

/** The browser platform picks the builds of packages that import no slow `node:` module. */
const BUNDLE = ["bundle", "--quiet", "--platform=browser", "--external=node:*"];

/** The MCP SDK uses all of zod. Bundled with the rest, it would make every command load all of it. */
const SDK = "@modelcontextprotocol/sdk";
const SDK_IMPORT = new RegExp(`(?<=from )"${SDK}/[^"]+"`, "g");

/** Bundles the program and its workers into `folder`, as `main.js` and chunks that load on demand. */
export async function bundle(folder: string): Promise<void> {
  const workers = filesBelow(`${ROOT}/src`).filter((path) => path.endsWith("_worker.ts"));
  const entries = ["main.ts", ...workers.map((path) => `src/${path}`)];
  const draft = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "waymark-draft-" }));
  try {
    await deno(
      ...BUNDLE,
      "--code-splitting",
      `--external=${SDK}/*`,
      `--outdir=${draft}`,
      ...entries,
    );
    await bundleSdk(draft);
    await regroup(draft, entries.map((entry) => entry.replace(/\.ts$/, "")), folder);
  } finally {
    remove(draft);
  }
}

/** Bundles whatever the chunks import of the SDK as one more chunk, and points them to that. */
async function bundleSdk(draft: string): Promise<void> {
  const exports: string[] = [];
  for (const name of filesBelow(draft)) {
    const code = Deno.readTextFileSync(`${draft}/${name}`).replace(SDK_IMPORT, (specifier) => {
      exports.push(`export * from ${specifier};`);
      return '"./mcp-sdk.js"';
    });
    Deno.writeTextFileSync(`${draft}/${name}`, code);
  }
  const path = `${draft}/mcp-sdk.js`;
  Deno.writeTextFileSync(path, exports.join("\n"));
  Deno.writeFileSync(path, await deno(...BUNDLE, "--config=deno.json", path));
}
