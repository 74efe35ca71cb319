/** Runs of woken programs that a repository keeps. */
export const WAKE_RUNS_KEPT = 200;

/** Attempts to deliver a webhook that a repository keeps. */
export const DELIVERIES_KEPT = 200;

/** Webhooks on one repository. */
export const MAX_WEBHOOKS = 32;

/** The shortest secret of a webhook. */
export const MIN_SECRET_LENGTH = 16;
