// deno task build [--offline | --target TRIPLE] [--output FILE]
import { parseArgs } from "node:util";
import { messageOf } from "../src/errors.ts";
import { build } from "./build/build.ts";
import { RuntimeUnavailable } from "./build/compile.ts";

try {
  const { values } = parseArgs({
    options: {
      offline: { type: "boolean" },
      target: { type: "string" },
      output: { type: "string" },
    },
  });
  if (values.offline && values.target) throw new Error("--offline builds for this machine only");
  console.log(await build(values));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  if (error instanceof RuntimeUnavailable) {
    console.error("hint: `deno task build --offline` builds from the Deno that is installed");
  }
  Deno.exit(1);
}
