/** Requests a second that one address may make without a member's credential. */
export const ANONYMOUS_REQUESTS_PER_SECOND = 50;

/** How many seconds of that allowance may be spent at once. */
export const ANONYMOUS_BURST_SECONDS = 20;

/** Addresses whose allowance is remembered. */
export const MAX_TRACKED_ADDRESSES = 10_000;

/** The largest JSON request. */
export const MAX_JSON_BODY_BYTES = 1024 * 1024;

/** How long a client may be silent while it sends a JSON request. */
export const JSON_BODY_TIMEOUT_MS = 30_000;

/** Items in a page of a listing, by default and at most. */
export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 100;

/** Repositories kept open. More can be served; the least used is opened again when asked for. */
export const MAX_OPEN_REPOSITORIES = 64;

/** Characters of credentials whose signature check is remembered. */
export const VERIFIED_CREDENTIAL_CHARACTERS = 512 * 1024;

/** How long requests in flight have to finish after SIGTERM. */
export const SHUTDOWN_GRACE_MS = 60_000;

/** How long a webhook's receiver has to answer. */
export const WEBHOOK_TIMEOUT_MS = 10_000;

/** The first and the longest wait before a webhook is tried again. */
export const WEBHOOK_FIRST_RETRY_MS = 200;
export const WEBHOOK_MAX_RETRY_MS = 5 * 60_000;

/** How long after a push its delivery is given up. */
export const WEBHOOK_GIVE_UP_MS = 86_400_000;

/** How long a new connection has to send a request's headers. */
export const FIRST_REQUEST_MS = 30_000;

/** How long it then has, after each answer, to take the last of that and send the next headers. */
export const IDLE_CONNECTION_MS = 5 * 60_000;

/** The wait after a connection could not be accepted, as when too many files are open. */
export const ACCEPT_RETRY_MS = 500;
