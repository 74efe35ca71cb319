import { sha256 } from "@noble/hashes/sha2.js";
import { failure, type WaymarkError } from "../errors.ts";
import { fromBase64, WireReader } from "./wire.ts";

export const ED25519 = "ssh-ed25519";
export const HARDWARE_ED25519 = "sk-ssh-ed25519@openssh.com";

/** An OpenSSH public key. */
export interface PublicKey {
  readonly type: typeof ED25519 | typeof HARDWARE_ED25519;
  /** `SHA256:…`, as `ssh-keygen -l` prints it. */
  readonly fingerprint: string;
  readonly comment: string;
  /** The whole key in SSH wire format. */
  readonly wire: Uint8Array;
  /** The 32 bytes of the curve point. */
  readonly point: Uint8Array;
  /** The FIDO application of a hardware key, usually `ssh:`; otherwise null. */
  readonly application: Uint8Array | null;
}

/** How to get a key that works, for the hint of an error. */
export const MAKE_A_KEY = "make an Ed25519 key with `ssh-keygen -t ed25519 -f FILE`";

/**
 * The y coordinates of the curve's points of order 8 or less, with their non-canonical spellings.
 * Under such a key one signature is valid for many messages, and anyone can make it.
 */
const SMALL_ORDER = new Set([
  "0000000000000000000000000000000000000000000000000000000000000000",
  "0100000000000000000000000000000000000000000000000000000000000000",
  "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
  "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
  "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
  "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
  "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
]);

/** Reads one `ssh-ed25519 AAAA… comment` line. `subject` names it in errors. */
export function parsePublicKey(line: string, subject = "the public key"): PublicKey {
  const text = line.trim();
  if (text.includes("PRIVATE KEY-----")) {
    throw failure(`${subject} is a private key`, "give its public half, the `.pub` file");
  }
  if (/[\r\n]/.test(text)) throw failure(`${subject} has more than one line`, "give one key");

  const [, type, body, comment] = /^(\S+)\s+(AAAA\S+)\s*(.*)$/s.exec(text) ?? [];
  if (type === undefined) {
    throw failure(
      `${subject} is not an OpenSSH key`,
      "a public key reads `ssh-ed25519 AAAA… name`",
    );
  }
  const key = decodePublicKey(fromBase64(body, subject), subject);
  if (key.type !== type) throw failure(`${subject} holds an ${key.type} key under another name`);
  return { ...key, comment };
}

/** The key as one OpenSSH line, with no newline. */
export function formatPublicKey(key: PublicKey): string {
  return `${key.type} ${key.wire.toBase64()} ${key.comment}`.trimEnd();
}

/** Reads a key in SSH wire format, which has no comment. */
export function decodePublicKey(wire: Uint8Array, subject: string): PublicKey {
  const reader = new WireReader(wire, subject);
  const type = reader.text();
  if (type !== ED25519 && type !== HARDWARE_ED25519) throw unsupportedKey(type, subject);
  const point = reader.bytes();
  const application = type === HARDWARE_ED25519 ? reader.bytes() : null;
  reader.end();

  if (point.length !== 32) throw failure(`${subject} is not 32 bytes long`, MAKE_A_KEY);
  if (SMALL_ORDER.has(point.with(31, point[31] & 0x7f).toHex())) {
    throw failure(`${subject} is a weak key that anyone can sign for`, MAKE_A_KEY);
  }
  return { type, fingerprint: fingerprintOf(wire), comment: "", wire, point, application };
}

/** `SHA256:` and the unpadded base64 of the bytes' SHA-256. */
export function fingerprintOf(bytes: Uint8Array): string {
  return `SHA256:${sha256(bytes).toBase64({ omitPadding: true })}`;
}

/** Whether the text is spelled as a whole fingerprint. */
export function isFingerprint(text: string): boolean {
  return /^SHA256:[A-Za-z0-9+/]{43}$/.test(text);
}

/** The error for a key of another algorithm, named by its SSH type or its PEM label. */
export function unsupportedKey(type: string, subject: string): WaymarkError {
  const kinds: [RegExp, string][] = [
    [/-cert-/, "a certificate"],
    [/rsa/i, "an RSA key"],
    [/ecdsa|^EC /, "an ECDSA key"],
    [/dss|^DSA /, "a DSA key"],
  ];
  const kind = kinds.find(([pattern]) => pattern.test(type))?.[1] ?? "a key of another kind";
  return failure(`${subject} is ${kind}, and only OpenSSH Ed25519 keys are supported`, MAKE_A_KEY);
}
