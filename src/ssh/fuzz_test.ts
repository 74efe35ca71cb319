import assert from "node:assert/strict";
import { fuzz } from "../../tests/support/fuzz.ts";
import { testKey } from "../../tests/support/keys.ts";
import { decode, encode } from "../bytes.ts";
import { armour, unarmour } from "./armour.ts";
import { PRIVATE_KEY_LABEL } from "./private_key.ts";
import { formatPublicKey, parsePublicKey } from "./public_key.ts";
import { parseSignature } from "./signature.ts";
import { loadSigner } from "./signer.ts";
import { verifySignature } from "./verify.ts";

const key = await testKey("claude");
const message = encode("a message\n");
const signature = await key.signer.sign(message, "test");

/** Damage to the text rarely gets past base64, so each format is also damaged beneath it. */
function fuzzBothLayers(
  name: string,
  text: string,
  bytes: Uint8Array,
  wrap: (bytes: Uint8Array) => string,
  check: (text: string) => unknown,
): void {
  fuzz(`${name} as text`, () => [encode(text)], (input) => check(decode(input)));
  fuzz(`${name} as bytes`, () => [bytes], (input) => check(wrap(input)));
}

fuzzBothLayers(
  "public keys",
  key.line,
  key.publicKey.wire,
  (bytes) => `ssh-ed25519 ${bytes.toBase64()}`,
  (text) => {
    const parsed = parsePublicKey(text);
    assert.deepEqual(parsePublicKey(formatPublicKey(parsed)), parsed);
  },
);

fuzzBothLayers(
  "private keys",
  key.text,
  unarmour(PRIVATE_KEY_LABEL, key.text, "the key"),
  (bytes) => armour(PRIVATE_KEY_LABEL, bytes),
  async (text) => {
    // With no PATH, a key that now claims a passphrase fails to start `ssh-keygen`.
    const signer = await loadSigner(`${text}\n.`, { cwd: "/", env: { PATH: "" } });
    assert.equal(await signer.sign(message, "test"), signature);
  },
);

fuzzBothLayers(
  "signatures",
  signature,
  unarmour("SSH SIGNATURE", signature, "the signature"),
  (bytes) => armour("SSH SIGNATURE", bytes),
  async (text) => {
    const signer = await verifySignature(text, message, "test").catch(assert.ifError);
    if (signer) assert.deepEqual(parseSignature(text), parseSignature(signature));
  },
);
