/** How many times a write is built again after another writer moved its ref first. */
export const MAX_ATTEMPTS = 100;

/** The longest pause between two such attempts. */
export const MAX_BACKOFF_MS = 100;
