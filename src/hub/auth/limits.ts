/** The longest life of a delegated credential. */
export const MAX_CREDENTIAL_SECONDS = 86_400;

/** How far a signer's clock may run ahead of the server's. */
export const CLOCK_SKEW_SECONDS = 300;

/** How long a nonce, and an envelope made with it, stays good. */
export const NONCE_SECONDS = 300;

/** Spent nonces remembered at once. Past this, envelopes are refused until some expire. */
export const MAX_SPENT_NONCES = 500_000;

/** The longest credential or envelope that is read. */
export const MAX_PROOF_LENGTH = 256 * 1024;
