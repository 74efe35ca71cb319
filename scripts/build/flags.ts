import { RUNTIME_FLAGS } from "../../src/program.ts";

const MEMORY = [
  // A short command then never collects garbage, and a large push stays within its memory.
  "--min-semi-space-size=4",
  "--max-semi-space-size=8",
  // V8 would let the heap reach four times what is live, and a server's memory would wander. With
  // much less than this, the buffers of a pack that is being sent set off a full collection each time.
  "--heap-growing-percent=170",
];

/** These put every function in V8's code cache, with its source positions: a later run parses nothing. */
const WHOLE_CACHE = "--no-lazy,--no-enable-lazy-source-positions";

/** A short command ends before machine code would repay the making of it. A server does not. */
const LATE_OPTIMISING = [
  "--no-sparkplug",
  "--invocation-count-for-maglev=2000",
  "--invocation-count-for-maglev-osr=1000",
  "--regexp-tier-up-ticks=50",
];

/** V8's flags in the offline build, whose launcher chooses by the command. */
export const V8_FOR_SERVE: string = [...MEMORY, WHOLE_CACHE].join();
export const V8_FOR_THE_REST: string = [...MEMORY, WHOLE_CACHE, ...LATE_OPTIMISING].join();

/**
 * A compiled program would cache only what `main.js` imports statically, which is no command's code,
 * and would keep that bytecode in the temporary folder that all users share.
 */
export const COMPILED_FLAGS: readonly string[] = [
  ...RUNTIME_FLAGS,
  `--v8-flags=${MEMORY.join()}`,
  "--no-code-cache",
];
