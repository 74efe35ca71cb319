/** Refs or commits named on one git command line. Windows allows 32,767 characters in all. */
export const MAX_REFS_PER_COMMAND = 100;

/** How long a remote may stay silent before the built-in client gives up on it. */
export const MAX_SILENCE_MS = 120_000;

/** Redirects that the built-in client follows to find a repository. */
export const MAX_REDIRECTS = 5;

/** The size of a remote's list of refs, or of its report on a push. */
export const MAX_LISTING_BYTES = 256 * 1024 * 1024;

/** How much of a remote's error is quoted. */
export const MAX_ERROR_BYTES = 2048;
