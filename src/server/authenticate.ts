import { LRUCache } from "lru-cache";
import { decode } from "../bytes.ts";
import type { Verifier } from "../hub/auth/audience.ts";
import { ENVELOPE_SCHEME } from "../hub/auth/challenge.ts";
import {
  checkCredential,
  type Credential,
  CREDENTIAL_PREFIX,
  openCredential,
} from "../hub/auth/credential.ts";
import { type Envelope, openEnvelope } from "../hub/auth/envelope.ts";
import { Nonces } from "../hub/auth/nonces.ts";
import { Unauthenticated } from "../hub/auth/proof.ts";
import { standingOf, type Trust } from "../hub/trust/trust.ts";
import type { KeyHolder } from "../policy/caller.ts";
import { VERIFIED_CREDENTIAL_CHARACTERS } from "./limits.ts";

/** A key that a request proved possession of. */
export interface Proven {
  readonly caller: KeyHolder;
  readonly member: boolean;
  readonly envelope?: Envelope;
}

/** Turns Authorization headers into keys. What a key may do is for the door to say, each time. */
export class Authenticator {
  readonly nonces: Nonces = new Nonces();
  /** Only a signature check is remembered, so a revocation or an expiry needs no invalidation. */
  readonly #verified = new LRUCache<string, Credential>({
    maxSize: VERIFIED_CREDENTIAL_CHARACTERS,
    sizeCalculation: (_credential, token) => token.length,
  });

  constructor(private readonly hosts: readonly string[]) {}

  /** For a request that has the header. A proof that does not hold throws `Unauthenticated`. */
  async authenticate(request: Request, trust: Trust, now: Date): Promise<Proven> {
    const [scheme, text = ""] = request.headers.get("Authorization")!.split(/ +/, 2);
    const verifier = { repo: trust.repoId, hosts: this.hosts, now };
    switch (scheme.toLowerCase()) {
      case "bearer":
        return await this.#byCredential(text, trust, verifier);
      case "basic":
        return await this.#byCredential(tokenInBasic(text), trust, verifier);
      case ENVELOPE_SCHEME.toLowerCase():
        return await this.#byEnvelope(text, request, trust, verifier);
      default:
        throw new Unauthenticated(`authenticate with Basic, Bearer or ${ENVELOPE_SCHEME}`);
    }
  }

  async #byCredential(token: string, trust: Trust, verifier: Verifier): Promise<Proven> {
    const known = this.#verified.get(token);
    const credential = known ?? await openCredential(token);
    checkCredential(credential, verifier);
    const { subject, claim } = credential;
    const { member } = standingOf(trust, subject, verifier.now);
    if (member && !known) this.#verified.set(token, credential);
    return { caller: { kind: "key", subject, scope: claim.capabilities }, member };
  }

  async #byEnvelope(
    text: string,
    { method, url }: Request,
    trust: Trust,
    verifier: Verifier,
  ): Promise<Proven> {
    const envelope = await openEnvelope(text, { method, path: new URL(url).pathname }, verifier);
    const { subject, claim } = envelope;
    const { member } = standingOf(trust, subject, verifier.now);
    if (member) this.nonces.spend(claim.nonce, verifier.now);
    return { caller: { kind: "key", subject }, member, envelope };
  }
}

/** The credential is the password or, in `https://TOKEN@host`, the user name. */
function tokenInBasic(text: string): string {
  let pair: string;
  try {
    pair = decode(Uint8Array.fromBase64(text));
  } catch {
    throw new Unauthenticated("the Basic credential is not base64");
  }
  const [user, password = ""] = pair.split(":", 2);
  return user.startsWith(CREDENTIAL_PREFIX) && !password.startsWith(CREDENTIAL_PREFIX)
    ? user
    : password;
}
