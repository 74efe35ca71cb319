import { decode } from "../bytes.ts";
import { failure, type WaymarkError } from "../errors.ts";
import { armour, unarmour } from "./armour.ts";
import { decodePublicKey, ED25519, type PublicKey, unsupportedKey } from "./public_key.ts";
import { WireReader } from "./wire.ts";

export const PRIVATE_KEY_LABEL = "OPENSSH PRIVATE KEY";
export const PRIVATE_KEY_MAGIC = "openssh-key-v1\0";

/** An OpenSSH private key file (PROTOCOL.key in OpenSSH's sources). */
export interface PrivateKey {
  readonly publicKey: PublicKey;
  /** The Ed25519 seed; null when it is behind a passphrase or on hardware. */
  readonly seed: Uint8Array | null;
  /** The file as `ssh-keygen` would have written it. */
  readonly text: string;
}

/** Reads a private key, also as a secret store leaves it: with CRLF, spaces or `\n` for newlines. */
export function parsePrivateKey(text: string, subject = "the private key"): PrivateKey {
  const label = /-----BEGIN ([A-Z0-9 ]+)-----/.exec(text)?.[1] ?? PRIVATE_KEY_LABEL;
  if (label !== PRIVATE_KEY_LABEL) throw unsupportedKey(label, subject);

  const bytes = unarmour(PRIVATE_KEY_LABEL, text.replace(/\\[rn]/g, ""), subject);
  const reader = new WireReader(bytes, subject);
  if (decode(reader.take(PRIVATE_KEY_MAGIC.length)) !== PRIVATE_KEY_MAGIC) {
    throw damaged(subject, "its header is wrong");
  }
  const cipher = reader.text();
  reader.bytes(); // The key derivation function,
  reader.bytes(); // and its options.
  if (reader.uint32() !== 1) throw damaged(subject, "it does not hold exactly one key");
  const publicKey = decodePublicKey(reader.bytes(), subject);
  const secretPart = new WireReader(reader.bytes(), subject);

  const clean = armour(PRIVATE_KEY_LABEL, bytes);
  if (cipher !== "none" || publicKey.type !== ED25519) {
    return { publicKey, seed: null, text: clean };
  }
  const { seed, comment } = readSecretPart(secretPart, publicKey, subject);
  return { publicKey: { ...publicKey, comment }, seed, text: clean };
}

function readSecretPart(reader: WireReader, publicKey: PublicKey, subject: string) {
  if (reader.uint32() !== reader.uint32()) throw damaged(subject, "its check numbers differ");
  const type = reader.text();
  const point = reader.bytes();
  const pair = reader.bytes();
  const copies = [point, pair.subarray(32)];
  if (type !== ED25519 || copies.some((copy) => copy.toHex() !== publicKey.point.toHex())) {
    throw damaged(subject, "its copies of the public key differ");
  }
  return { seed: pair.subarray(0, 32), comment: reader.text().replace(/\s+/g, " ").trim() };
}

/** The error for a private key whose parts do not agree. */
export function damaged(subject: string, cause: string): WaymarkError {
  return failure(`${subject} is damaged: ${cause}`, "copy the key again from where it is kept");
}
