import { remove } from "../../src/files.ts";
import { bundle } from "./bundle.ts";
import { ROOT } from "./checkout.ts";
import { compile } from "./compile.ts";
import { packOffline } from "./offline.ts";

export interface BuildOptions {
  readonly offline?: boolean;
  readonly target?: string;
  readonly output?: string;
  /** Writes the program as `main.js` into a folder. The benchmarks' floor passes an empty one. */
  readonly program?: (folder: string) => void | Promise<void>;
}

/** Builds the one file that is Waymark, and gives its path. */
export async function build(options: BuildOptions = {}): Promise<string> {
  const { offline, target, program = bundle } = options;
  const suffix = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  const output = options.output ?? `${ROOT}/dist/waymark${target ? `-${target}` : ""}${suffix}`;
  const folder = Deno.makeTempDirSync({ prefix: "waymark-bundle-" });
  try {
    await program(folder);
    await (offline ? packOffline(folder, output) : compile(folder, output, target));
    return output;
  } finally {
    remove(folder);
  }
}
