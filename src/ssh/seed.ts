import { concat } from "../bytes.ts";

/** What comes before the seed in the PKCS #8 form of an Ed25519 key (RFC 8410). */
const PKCS8_PREFIX = Uint8Array.fromHex("302e020100300506032b657004220420");

/** The signing key of an Ed25519 seed, and the public point that follows from it. */
export async function importSeed(seed: Uint8Array): Promise<{ key: CryptoKey; point: Uint8Array }> {
  const pkcs8 = concat([PKCS8_PREFIX, seed]);
  const key = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const { x } = await crypto.subtle.exportKey("jwk", key);
  return { key, point: Uint8Array.fromBase64(x!, { alphabet: "base64url" }) };
}
