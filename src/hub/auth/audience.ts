import { Unauthenticated } from "./proof.ts";

/** The server that judges a proof. */
export interface Verifier {
  /** The RepoID of the repository that was asked for. */
  readonly repo: string;
  /**
   * The names that this server answers to, from its own settings. Never a request's Host header,
   * which a mirror could forge to replay here what was minted for the mirror.
   */
  readonly hosts: readonly string[];
  readonly now: Date;
}

/** `host[:port]` as proofs spell it: in lower case, and without a default port. */
export function audienceOf(host: string): string {
  return host.toLowerCase().replace(/:(80|443)$/, "");
}

/** Throws unless a claim was made for this repository and this host, and is still running. */
export function checkBinding(
  claim: { readonly repo: string; readonly audience?: string | null; readonly expiresAt: string },
  verifier: Verifier,
  what: string,
): void {
  if (claim.repo !== verifier.repo) {
    throw new Unauthenticated(`${what} is for another repository`, "mint one for this repository");
  }
  if (typeof claim.audience === "string" && !verifier.hosts.includes(audienceOf(claim.audience))) {
    throw new Unauthenticated(
      `${what} is for another host, ${JSON.stringify(claim.audience)}`,
      "mint one for this host; if that is this server's name, start it with --url",
    );
  }
  // Written so that a date that does not parse counts as expired.
  if (!(Date.parse(claim.expiresAt) > verifier.now.getTime())) {
    throw new Unauthenticated(
      `${what} has expired; the server's time is ${verifier.now.toISOString()}`,
      "mint a new one, and check the clock where it is minted",
    );
  }
}
