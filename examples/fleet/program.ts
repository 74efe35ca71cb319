import { resolve } from "pathe";
import { bundle } from "../../scripts/build/bundle.ts";
import { RUNTIME_FLAGS } from "../../src/program.ts";

/**
 * The command line that starts Waymark: `WAYMARK_BIN`, or else a bundle made in `folder`. The fleet
 * starts it a thousand times, and a bundle starts several times sooner than the source.
 */
export async function programIn(folder: string): Promise<string[]> {
  const built = Deno.env.get("WAYMARK_BIN");
  if (built) return [resolve(Deno.env.get("INIT_CWD") ?? Deno.cwd(), built)];
  await bundle(folder);
  const standalone = ["--quiet", "--no-config", "--no-lock", "--unstable-lazy-dynamic-imports"];
  return [Deno.execPath(), "run", ...standalone, ...RUNTIME_FLAGS, `${folder}/main.js`];
}
