/** How long a git client may send nothing, or take nothing, before it is cut off. */
export const MAX_STALL_MS = 120_000;

/** How much of a refused push is read and dropped, so that git gets as far as the reasons. */
export const MAX_DISCARDED_BYTES = 512 * 1024 * 1024;

/** Memory for the recipes of clones that were sent before, over all repositories and for one. */
export const MAX_REPLAY_BYTES = 48 * 1024 * 1024;
export const MAX_ONE_REPLAY_BYTES = 16 * 1024 * 1024;

/** How many of those recipes are kept. */
export const MAX_REPLAYS = 64;
