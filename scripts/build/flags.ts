import { RUNTIME_FLAGS } from "../../src/program.ts";

const V8_FLAGS = [
  // A short command then never collects garbage, and a large push stays within its memory.
  "--min-semi-space-size=4",
  "--max-semi-space-size=8",
  // A short command ends before optimised code would repay the compiling of it.
  "--invocation-count-for-maglev=2000",
  "--invocation-count-for-maglev-osr=1000",
  // V8 would let the heap reach four times what is live, and a server's memory would wander.
  "--heap-growing-percent=100",
];

/** `--no-lazy` puts every function in V8's code cache, so that a short command compiles nothing. */
export const OFFLINE_FLAGS: readonly string[] = [
  ...RUNTIME_FLAGS,
  `--v8-flags=${[...V8_FLAGS, "--no-lazy"]}`,
];

/**
 * A compiled program would cache only what `main.js` imports statically, which is no command's code,
 * and would keep that bytecode in the temporary folder that all users share.
 */
export const COMPILED_FLAGS: readonly string[] = [
  ...RUNTIME_FLAGS,
  `--v8-flags=${V8_FLAGS}`,
  "--no-code-cache",
];
