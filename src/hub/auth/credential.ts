import * as z from "zod/mini";
import { misuse } from "../../errors.ts";
import type { Signer } from "../../ssh/signer.ts";
import { audienceOf, checkBinding, type Verifier } from "./audience.ts";
import { CLOCK_SKEW_SECONDS, MAX_CREDENTIAL_SECONDS } from "./limits.ts";
import { openProof, type Proof, sealProof, Unauthenticated } from "./proof.ts";

/** How every delegated credential starts. */
export const CREDENTIAL_PREFIX = "hub1.";

const delegation = z.object({
  version: z.literal(1),
  type: z.literal("auth.delegate"),
  repo: z.string(),
  capabilities: z.array(z.string()),
  audience: z.nullish(z.string()),
  expiresAt: z.string(),
});

/** A delegated credential whose signature has been checked. */
export type Credential = Proof<z.infer<typeof delegation>>;

export interface CredentialTerms {
  /** The RepoID. */
  readonly repo: string;
  /** The most that it may do. The server cuts these down to what the signer holds. */
  readonly capabilities: readonly string[];
  /** The only `host[:port]` that will take it. */
  readonly audience?: string;
  readonly ttlSeconds: number;
  readonly now: Date;
}

/** A bearer token that acts for the signer, within its terms. */
export async function mintCredential(signer: Signer, terms: CredentialTerms): Promise<string> {
  if (!(terms.ttlSeconds >= 1 && terms.ttlSeconds <= MAX_CREDENTIAL_SECONDS)) {
    throw misuse(
      `a credential lasts from 1 second to 24 hours, not ${terms.ttlSeconds} seconds`,
      "for longer work use `waymark credential-helper`, which mints one each time git asks",
    );
  }
  return CREDENTIAL_PREFIX + await sealProof(signer, {
    version: 1,
    type: "auth.delegate",
    repo: terms.repo,
    capabilities: terms.capabilities,
    audience: terms.audience === undefined ? undefined : audienceOf(terms.audience),
    expiresAt: new Date(terms.now.getTime() + terms.ttlSeconds * 1000).toISOString(),
    nonce: crypto.randomUUID(),
  });
}

/** Checks what never changes about a token: its shape and signature. */
export async function openCredential(token: string): Promise<Credential> {
  if (!token.startsWith(CREDENTIAL_PREFIX)) {
    throw new Unauthenticated("that is not a credential", "mint one with `waymark credential`");
  }
  return await openProof(delegation, token.slice(CREDENTIAL_PREFIX.length), "the credential");
}

/** Throws unless the credential is good here and now. Its signer's rights are the door's affair. */
export function checkCredential({ claim }: Credential, verifier: Verifier): void {
  checkBinding(claim, verifier, "the credential");
  const secondsLeft = (Date.parse(claim.expiresAt) - verifier.now.getTime()) / 1000;
  if (secondsLeft > MAX_CREDENTIAL_SECONDS + CLOCK_SKEW_SECONDS) {
    throw new Unauthenticated(
      `the credential lasts over 24 hours; the server's time is ${verifier.now.toISOString()}`,
      "mint one with a shorter --ttl, and check the clock where it is minted",
    );
  }
}
