import { messageOf } from "../../src/errors.ts";
import { filesBelow, remove } from "../../src/files.ts";
import { deno } from "./checkout.ts";
import { COMPILED_FLAGS } from "./flags.ts";

/** Deno could not fetch the runtime that it compiles programs into. */
export class RuntimeUnavailable extends Error {}

/** Compiles a bundle into a native program, for this machine unless `target` names another. */
export async function compile(bundle: string, output: string, target?: string): Promise<void> {
  const workers = filesBelow(bundle).filter((path) => path.endsWith("_worker.js"));
  // Deno will not replace a file that it did not make, such as an offline build.
  remove(output);
  try {
    await deno(
      "compile",
      "--no-config",
      "--no-check",
      ...COMPILED_FLAGS,
      ...workers.map((path) => `--include=${bundle}/${path}`),
      ...target ? [`--target=${target}`] : [],
      `--output=${output}`,
      `${bundle}/main.js`,
    );
  } catch (error) {
    if (!/denort|download/i.test(messageOf(error))) throw error;
    throw new RuntimeUnavailable("could not download the runtime that `deno compile` needs");
  }
}
