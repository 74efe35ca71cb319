/** The HTTP authentication scheme of a signed envelope. */
export const ENVELOPE_SCHEME = "Hub-SSH-v1";

/** What a client needs to sign an envelope. */
export interface Challenge {
  readonly nonce: string;
  /** The RepoID that the server claims. A client checks it against its pin. */
  readonly repo: string;
}

/** The WWW-Authenticate header of a 401. With no identity to sign for, it offers Basic alone. */
export function formatChallenge(challenge?: Challenge): string {
  const basic = 'Basic realm="git"';
  if (challenge === undefined) return basic;
  const { nonce, repo } = challenge;
  return `${basic}, ${ENVELOPE_SCHEME} realm="git", nonce="${nonce}", repo="${repo}"`;
}

/** Reads a WWW-Authenticate header; undefined if the server takes no envelopes. */
export function parseChallenge(header: string | null): Challenge | undefined {
  const parameters = header?.split(`${ENVELOPE_SCHEME} `)[1] ?? "";
  const nonce = /\bnonce="([^"]+)"/.exec(parameters)?.[1];
  const repo = /\brepo="([^"]+)"/.exec(parameters)?.[1];
  return nonce !== undefined && repo !== undefined ? { nonce, repo } : undefined;
}

/** Hands the client its next nonce (RFC 7615), so that only a first request costs a 401. */
export function offerNonce(headers: Headers, nonce: string): void {
  headers.set("Authentication-Info", `nextnonce="${nonce}"`);
}

/** The nonce that a response offers for the next envelope. */
export function nextNonce(headers: Headers): string | undefined {
  return /\bnextnonce="([^"]+)"/.exec(headers.get("Authentication-Info") ?? "")?.[1];
}
