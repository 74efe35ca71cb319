/** The largest payload that a writer makes or the door admits. */
export const MAX_PAYLOAD_BYTES = 256 * 1024;

/** The largest payload or signature file that the fold reads. git+ puts no limit on some events. */
export const MAX_STORED_BYTES = 4 * 1024 * 1024;

/** All the payloads and signatures of one log together. */
export const MAX_LOG_BYTES = 128 * 1024 * 1024;

/** Commits in one session, task or pull request: joins included, tombstones not. */
export const MAX_LOG_COMMITS = 4096;

/** Commits in the trust log: joins included, revocations not. */
export const MAX_TRUST_COMMITS = 16_384;

/** Records of one push that are judged a second time, on their own ancestors alone. */
export const MAX_RECHECKS = 64;

/** Parents of one record or join. */
export const MAX_PARENTS = 64;

/** Signatures of one record that are looked at. */
export const MAX_SIGNATURES = 64;

/** How far ahead of the clock a date is still credible. */
export const MAX_CLOCK_SKEW_MS = 5 * 60 * 1000;

/** The repository memory, in UTF-8. */
export const MAX_MEMORY_BYTES = 16 * 1024;

/** One transcript side object. */
export const MAX_TRANSCRIPT_BYTES = 4 * 1024 * 1024 * 1024;

/** One line of a transcript side object, which is held whole while its secrets are masked. */
export const MAX_TRANSCRIPT_LINE_BYTES = 64 * 1024 * 1024;
