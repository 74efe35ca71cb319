import { RUNTIME_FLAGS } from "../../src/program.ts";

/**
 * What both builds start with. A smaller nursery keeps a large push within its memory. `--no-lazy`
 * puts every function in V8's code cache, so that a short command compiles nothing.
 */
export const BUILT_FLAGS: readonly string[] = [
  ...RUNTIME_FLAGS,
  "--v8-flags=--max-semi-space-size=8,--no-lazy",
];
