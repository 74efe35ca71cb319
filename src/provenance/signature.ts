import { splitSignature } from "../git/commit.ts";
import type { HashKind } from "../git/hash.ts";
import type { Trust } from "../hub/trust/trust.ts";
import { decodePublicKey, parsePublicKey } from "../ssh/public_key.ts";
import { parseSignature } from "../ssh/signature.ts";
import { verifySignature } from "../ssh/verify.ts";

/** Who signed a commit. `unsupported` is OpenPGP, X.509, or an SSH key that is not Ed25519. */
export type CommitSignature =
  | { readonly status: "good"; readonly signer: string }
  | { readonly status: "unsigned" | "bad" | "unsupported"; readonly signer: null };

/** A key, with the comment that its grant carries. */
export interface Principal {
  readonly fingerprint: string;
  readonly name: string | null;
}

/** The namespace in which git asks `ssh-keygen` to sign. */
const GIT_NAMESPACE = "git";

/** Checks the signature in a commit's bytes. */
export async function checkCommitSignature(
  bytes: Uint8Array,
  hash: HashKind,
): Promise<CommitSignature> {
  const signed = splitSignature(bytes, hash);
  if (signed === undefined) return { status: "unsigned", signer: null };
  const key = await verifySignature(signed.signature, signed.payload, GIT_NAMESPACE);
  if (key) return { status: "good", signer: key.fingerprint };
  return { status: isEd25519(signed.signature) ? "bad" : "unsupported", signer: null };
}

/** A key as the trust log knows it. */
export function principalOf(trust: Trust | null, fingerprint: string): Principal {
  const line = trust?.members.get(fingerprint)?.grants.at(-1)?.publicKey;
  return { fingerprint, name: line && parsePublicKey(line).comment || null };
}

/** A key for a person to read. The name is only a comment, so the fingerprint is always there. */
export function nameOf({ fingerprint, name }: Principal): string {
  return name === null ? fingerprint : `${name} ${fingerprint}`;
}

function isEd25519(armoured: string): boolean {
  try {
    decodePublicKey(parseSignature(armoured).key, "the signing key");
    return true;
  } catch {
    return false;
  }
}
