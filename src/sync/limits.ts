/** How often an exchange or a claim starts again because someone else moved a ref first. */
export const MAX_ROUNDS = 32;

/** The longest pause before starting again. */
export const MAX_PAUSE_MS = 250;

/** Logs in one fetch or push. A longer sync goes in batches, so its memory stays level. */
export const MAX_REFS_PER_BATCH = 2000;

/** Logs fetched for an id's prefix. Two are enough to show that it is ambiguous. */
export const MAX_PREFIX_MATCHES = 8;

/** The wait after a failed forward doubles from the first of these up to the second. */
export const FIRST_RETRY_MS = 1000;
export const MAX_RETRY_MS = 15 * 60 * 1000;

/** Refs that a forward asks a remote about by name. For more, it lists their whole namespaces. */
export const MAX_NAMED_REFS = 100;

/** Problems after which a fetch that fails is no longer halved to find the logs at fault. */
export const MAX_DAMAGED_LOGS = 256;
