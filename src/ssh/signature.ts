import { concat, decode, encode } from "../bytes.ts";
import { failure } from "../errors.ts";
import { armour, unarmour } from "./armour.ts";
import { MAX_SIGNATURE_LENGTH } from "./limits.ts";
import { ED25519, HARDWARE_ED25519, type PublicKey } from "./public_key.ts";
import { fields, uint32, WireReader } from "./wire.ts";

const LABEL = "SSH SIGNATURE";
const SUBJECT = "the signature";
const MAGIC = "SSHSIG";
const PREAMBLE = encode(MAGIC);
const VERSION = 1;
const HASHES = { sha256: "SHA-256", sha512: "SHA-512" };

/** An SSHSIG signature (PROTOCOL.sshsig in OpenSSH's sources), read but not yet verified. */
export interface Signature {
  /** The public key that claims to have signed, in wire format. */
  readonly key: Uint8Array;
  readonly namespace: string;
  readonly hash: keyof typeof HASHES;
  readonly type: string;
  readonly value: Uint8Array;
  /** The flags byte and the counter that a hardware key adds; otherwise null. */
  readonly authenticator: Uint8Array | null;
}

/** Reads an armoured signature. Throws if it is malformed. */
export function parseSignature(text: string): Signature {
  if (text.length > MAX_SIGNATURE_LENGTH) throw failure(`${SUBJECT} is too long`);
  const reader = new WireReader(unarmour(LABEL, text, SUBJECT), SUBJECT);
  if (decode(reader.take(MAGIC.length)) !== MAGIC || reader.uint32() !== VERSION) {
    throw failure(`${SUBJECT} is not SSHSIG version ${VERSION}`);
  }
  const key = reader.bytes();
  const namespace = reader.text();
  reader.bytes(); // Reserved: readers ignore it, and it is signed as empty.
  const hash = reader.text();
  if (hash !== "sha256" && hash !== "sha512") throw failure(`${SUBJECT} uses an unknown hash`);
  const inner = new WireReader(reader.bytes(), SUBJECT);
  reader.end();

  const type = inner.text();
  const value = inner.bytes();
  const authenticator = type === HARDWARE_ED25519 ? inner.take(5) : null;
  inner.end();
  return { key, namespace, hash, type, value, authenticator };
}

/** The armoured form of an Ed25519 signature over `signedData(message, namespace)`. */
export function formatSignature(key: PublicKey, namespace: string, value: Uint8Array): string {
  const body = fields(key.wire, namespace, "", "sha512", fields(ED25519, value));
  return armour(LABEL, concat([PREAMBLE, uint32(VERSION), body]));
}

/** What the key really signs: the namespace and a hash of the message. */
export async function signedData(
  message: Uint8Array,
  namespace: string,
  hash: Signature["hash"] = "sha512",
): Promise<Uint8Array<ArrayBuffer>> {
  const digest = await crypto.subtle.digest(HASHES[hash], message.slice());
  return signedDigest(new Uint8Array(digest), namespace, hash);
}

/** What comes before the digest. The namespaces are the callers' own, and few. */
const prefixes = new Map<string, Uint8Array>();

/** As `signedData`, for a caller that has hashed the message. */
export function signedDigest(
  digest: Uint8Array,
  namespace: string,
  hash: Signature["hash"],
): Uint8Array<ArrayBuffer> {
  const prefix = prefixes.getOrInsertComputed(
    `${hash} ${namespace}`,
    () => concat([PREAMBLE, fields(namespace, "", hash), uint32(digest.length)]),
  );
  return concat([prefix, digest]);
}
