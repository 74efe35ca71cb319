// deno task install [--offline] [--to FOLDER]
import { parseArgs } from "node:util";
import { resolve } from "pathe";
import { messageOf } from "../src/errors.ts";
import { writeAtomically } from "../src/files.ts";
import { splitPaths } from "../src/find_program.ts";
import { shellQuote } from "../src/program.ts";
import { build } from "./build/build.ts";
import { RuntimeUnavailable } from "./build/compile.ts";

const WINDOWS = Deno.build.os === "windows";
const HOME = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "";
const PATH = splitPaths(Deno.env.get("PATH")).map((path) => resolve(path));

/** The first of the usual places that is already on the PATH. */
function defaultFolder(): string {
  const usual = [".local/bin", "bin", ".deno/bin"].map((folder) => resolve(HOME, folder));
  if (Deno.uid() === 0) usual.push("/usr/local/bin");
  return usual.find((folder) => PATH.includes(folder)) ?? usual[0];
}

async function buildAnyWay(offline: boolean): Promise<string> {
  try {
    return await build({ offline });
  } catch (error) {
    if (!(error instanceof RuntimeUnavailable)) throw error;
    console.error(`note: ${error.message}, so this is the offline build`);
    return await build({ offline: true });
  }
}

function install(built: string, folder: string): void {
  const waymark = `${folder}/${WINDOWS ? "waymark.exe" : "waymark"}`;
  const point = WINDOWS
    ? `@"%~dp0waymark.exe" point %*\r\n`
    : `#!/bin/sh\nexec ${shellQuote(waymark)} point "$@"\n`;
  writeAtomically(waymark, Deno.readFileSync(built), { mode: 0o755 });
  writeAtomically(`${folder}/${WINDOWS ? "point.cmd" : "point"}`, point, { mode: 0o755 });
}

try {
  const { values } = parseArgs({
    options: { offline: { type: "boolean" }, to: { type: "string" } },
  });
  const folder = resolve(Deno.env.get("INIT_CWD") ?? ".", values.to ?? defaultFolder());
  install(await buildAnyWay(values.offline ?? false), folder);
  console.log(`Installed waymark and point in ${folder}`);
  if (!PATH.includes(folder)) {
    console.log(`Add it to your PATH: export PATH=${shellQuote(folder)}:"$PATH"`);
  }
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  Deno.exit(1);
}
