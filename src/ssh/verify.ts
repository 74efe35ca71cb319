import { sha256 } from "@noble/hashes/sha2.js";
import type { KeyObject } from "node:crypto";
import { concat } from "../bytes.ts";
import { unlessFailing } from "../errors.ts";
import { decodePublicKey, type PublicKey } from "./public_key.ts";
import { parseSignature, signedData, signedDigest } from "./signature.ts";

interface ImportedKey {
  readonly publicKey: PublicKey;
  readonly verifier: Promise<CryptoKey>;
  native?: KeyObject;
}

/** `node:crypto` checks twice as fast, and gives the same verdicts, but takes this many to load. */
const WORTH_NATIVE = 500;
let checks = 0;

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
  const signature = unlessFailing(() => parseSignature(armoured));
  const key = signature && unlessFailing(() => importKey(signature.key));
  if (!key) return null;
  const { publicKey } = key;
  if (signature.namespace !== namespace || signature.type !== publicKey.type) return null;

  const native = ++checks > WORTH_NATIVE && globalThis.process.getBuiltinModule("node:crypto");
  let data = native
    ? signedDigest(native.hash(signature.hash, message, "buffer"), namespace, signature.hash)
    : await signedData(message, namespace, signature.hash);
  if (publicKey.application && signature.authenticator) {
    // A FIDO token signs its own envelope around the data (PROTOCOL.u2f in OpenSSH's sources).
    data = concat([sha256(publicKey.application), signature.authenticator, sha256(data)]);
  }
  if (signature.value.length !== 64) return null;
  const verifier = await key.verifier;
  if (!native) {
    const valid = await crypto.subtle.verify("Ed25519", verifier, signature.value.slice(), data);
    return valid ? publicKey : null;
  }
  try {
    key.native ??= native.KeyObject.from(verifier);
  } catch {
    // The key is no point of the curve. WebCrypto imports such a key, and verifies nothing with it.
    return null;
  }
  return native.verify(null, data, key.native, signature.value) ? publicKey : null;
}

function importKey(wire: Uint8Array): ImportedKey {
  if (importedKeys.size >= KEYS_KEPT) importedKeys.clear();
  return importedKeys.getOrInsertComputed(wire.toBase64(), () => {
    const publicKey = decodePublicKey(wire.slice(), "the signing key");
    const point = publicKey.point.slice();
    return {
      publicKey,
      verifier: crypto.subtle.importKey("raw", point, "Ed25519", true, ["verify"]),
    };
  });
}
