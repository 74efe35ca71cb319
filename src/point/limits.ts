/** The largest `session.jsonl` that a Point may hold. Forges refuse bigger blobs. */
export const MAX_SESSION_BYTES = 50_000_000;

/** Where a save starts the next Point of a chain. This bounds the memory of a save and a resume. */
export const CHAIN_BYTES = 8 * 1024 * 1024;

/** The largest `manifest.json` that is read. */
export const MAX_MANIFEST_BYTES = 108 * 1024;

/** The most parents that one Point may have. */
export const MAX_POINT_PARENTS = 1000;

/** Titles are cut to this many characters. */
export const MAX_TITLE_LENGTH = 200;

/** How often a push starts over because another one landed first. */
export const MAX_PUSH_ATTEMPTS = 40;

/** A commit's Point names this many of the files that the commit changed. */
export const MAX_CHANGED_FILES = 100;
