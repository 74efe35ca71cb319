import { sha256 } from "@noble/hashes/sha2.js";
import { concat } from "../bytes.ts";
import { WaymarkError } from "../errors.ts";
import { decodePublicKey, type PublicKey } from "./public_key.ts";
import { parseSignature, type Signature, signedData } from "./signature.ts";

/** A message and its armoured signature. */
export interface Signed {
  readonly signature: string;
  readonly message: Uint8Array;
}

interface ImportedKey {
  readonly publicKey: PublicKey;
  readonly verifier: Promise<CryptoKey>;
}

/** Enough checks in flight to fill every core, and few enough to keep memory flat. */
const IN_FLIGHT = 64;

/** Strangers choose the keys in signatures, so the cache of imported keys is bounded. */
const KEYS_KEPT = 1024;
const importedKeys = new Map<string, ImportedKey>();

/**
 * The key that signed `message` in `namespace`; null if the signature is wrong, malformed or of
 * another algorithm. Whether that key has any rights is for the caller to ask.
 */
export async function verifySignature(
  armoured: string,
  message: Uint8Array,
  namespace: string,
): Promise<PublicKey | null> {
  const claim = readClaim(armoured);
  if (claim === null) return null;
  const { signature, key: { publicKey, verifier } } = claim;
  if (signature.namespace !== namespace || signature.type !== publicKey.type) return null;

  let data = signedData(message, namespace, signature.hash);
  if (publicKey.application && signature.authenticator) {
    // A FIDO token signs its own envelope around the data (PROTOCOL.u2f in OpenSSH's sources).
    data = concat([sha256(publicKey.application), signature.authenticator, sha256(data)]);
  }
  const valid = await crypto.subtle.verify(
    "Ed25519",
    await verifier,
    signature.value.slice(),
    data,
  );
  return valid ? publicKey : null;
}

/** `verifySignature` of each, in order. The checks run in parallel, off the main thread. */
export async function verifyAll(
  batch: readonly Signed[],
  namespace: string,
): Promise<(PublicKey | null)[]> {
  const signers = new Array<PublicKey | null>(batch.length);
  const queue = batch.entries();
  async function drain(): Promise<void> {
    for (const [index, { signature, message }] of queue) {
      signers[index] = await verifySignature(signature, message, namespace);
    }
  }
  await Promise.all(Array.from({ length: Math.min(IN_FLIGHT, batch.length) }, drain));
  return signers;
}

function readClaim(armoured: string): { signature: Signature; key: ImportedKey } | null {
  try {
    const signature = parseSignature(armoured);
    return { signature, key: importKey(signature.key) };
  } catch (error) {
    if (error instanceof WaymarkError) return null;
    throw error;
  }
}

function importKey(wire: Uint8Array): ImportedKey {
  const name = wire.toBase64();
  let key = importedKeys.get(name);
  if (key === undefined) {
    const publicKey = decodePublicKey(wire.slice(), "the signing key");
    const point = publicKey.point.slice();
    key = {
      publicKey,
      verifier: crypto.subtle.importKey("raw", point, "Ed25519", false, ["verify"]),
    };
    if (importedKeys.size >= KEYS_KEPT) importedKeys.clear();
    importedKeys.set(name, key);
  }
  return key;
}
