/** The largest `wake.json` that is read. */
export const MAX_RULES_BYTES = 1024 * 1024;

/** How long a woken program may run, unless its rule says otherwise. */
export const DEFAULT_TIMEOUT_SECONDS = 30 * 60;

/** The longest timeout that a rule may set. */
export const MAX_TIMEOUT_SECONDS = 7 * 86_400;

/** The most programs that one rule may run at once. */
export const MAX_CONCURRENCY = 256;

/** How much of a run's output is kept, counted from its end. */
export const MAX_OUTPUT_BYTES = 64 * 1024;

/** How long a program has between SIGTERM and SIGKILL. */
export const KILL_GRACE_MS = 2000;

/** How long nothing starts after wake was killed, while the programs that it left are ended. */
export const AFTER_KILL_MS = KILL_GRACE_MS + 1000;

/** The longest wait before a failed run is tried again. */
export const MAX_BACKOFF_MS = 5 * 60_000;

/** How often every log is looked at, whether or not anything seems to have changed. */
export const SWEEP_MS = 60_000;

/** A lease that ends this soon gets a timer. A later sweep comes back to one that runs longer. */
export const LEASE_HORIZON_MS = 2 * SWEEP_MS;

/** How often a repository is looked at for what local commands wrote. */
export const POLL_MS = 250;

/** The wait after a run's first failure. It doubles from there. */
export const FIRST_RETRY_MS = 1000;
