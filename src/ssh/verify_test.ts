import assert from "node:assert/strict";
import { ed25519, ED25519_TORSION_SUBGROUP } from "@noble/curves/ed25519.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { sshKeygen, testKey } from "../../tests/support/keys.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { concat, decode, encode } from "../bytes.ts";
import { armour } from "./armour.ts";
import { ED25519, HARDWARE_ED25519, parsePublicKey } from "./public_key.ts";
import { parseSignature, signedData } from "./signature.ts";
import { verifySignature } from "./verify.ts";
import { fields, uint32 } from "./wire.ts";

const message = encode("a message\n");

async function keygen(...args: string[]) {
  const options = { args, stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command("ssh-keygen", options).spawn();
  await ReadableStream.from([message]).pipeTo(child.stdin);
  const { success, stdout } = await child.output();
  return { success, stdout: decode(stdout) };
}

async function keygenAccepts(signature: string): Promise<boolean> {
  using box = new Sandbox();
  const file = box.path("signature");
  Deno.writeTextFileSync(file, signature);
  return (await keygen("-Y", "check-novalidate", "-n", "test", "-s", file)).success;
}

function signatureOf(key: Uint8Array, inner: Uint8Array): string {
  const body = fields(key, "test", "", "sha512", inner);
  return armour("SSH SIGNATURE", concat([encode("SSHSIG"), uint32(1), body]));
}

const signed = await signedData(message, "test");

/** What a FIDO token would answer, made in software. */
function hardwareSignature(signedCounter: number, statedCounter: number): string {
  const seed = sha256(encode("token"));
  const state = (counter: number) => concat([Uint8Array.of(1), uint32(counter)]);
  const data = sha256(signed);
  const value = ed25519.sign(concat([sha256(encode("ssh:")), state(signedCounter), data]), seed);
  return signatureOf(
    fields(HARDWARE_ED25519, ed25519.getPublicKey(seed), "ssh:"),
    concat([fields(HARDWARE_ED25519, value), state(statedCounter)]),
  );
}

Deno.test("ssh-keygen and a second Ed25519 both accept our signatures", async () => {
  const { signer, publicKey } = await testKey("claude");
  const signature = await signer.sign(message, "test");
  assert.ok(await keygenAccepts(signature));
  const { value } = parseSignature(signature);
  assert.ok(ed25519.verify(value, signed, publicKey.point));
});

Deno.test("ssh-keygen's signatures hold for their message and namespace alone", async () => {
  using box = new Sandbox();
  const key = await sshKeygen(box.root, "claude");
  for (const hash of ["sha512", "sha256"]) {
    const { stdout } = await keygen(
      "-Y",
      "sign",
      "-n",
      "test",
      "-f",
      key.path,
      `-Ohashalg=${hash}`,
    );
    assert.equal(parseSignature(stdout).hash, hash);
    assert.equal((await verifySignature(stdout, message, "test"))?.fingerprint, key.fingerprint);
    assert.equal(await verifySignature(stdout, message, "git"), null);
    assert.equal(await verifySignature(stdout, encode("a message"), "test"), null);
  }
});

Deno.test("a hardware key's signature is judged as ssh-keygen judges it", async () => {
  const [honest, altered] = [hardwareSignature(7, 7), hardwareSignature(7, 8)];
  assert.deepEqual([await keygenAccepts(honest), await keygenAccepts(altered)], [true, false]);
  assert.equal((await verifySignature(honest, message, "test"))?.type, HARDWARE_ED25519);
  assert.equal(await verifySignature(altered, message, "test"), null);
});

Deno.test("no key of small order is a key, since anyone can sign for it", async () => {
  for (const point of ED25519_TORSION_SUBGROUP) {
    const line = `${ED25519} ${fields(ED25519, Uint8Array.fromHex(point)).toBase64()}`;
    assert.throws(() => parsePublicKey(line), /weak key/);
  }
  const identity = new Uint8Array(32).with(0, 1);
  const forged = fields(ED25519, concat([identity, new Uint8Array(32)]));
  const signature = signatureOf(fields(ED25519, identity), forged);
  assert.equal(await verifySignature(signature, message, "test"), null);
});

Deno.test("a signature has no second spelling with the group order added", async () => {
  const { signer, publicKey } = await testKey("claude");
  const { value } = parseSignature(await signer.sign(message, "test"));
  const s = BigInt(`0x${value.slice(32).reverse().toHex()}`) + ed25519.Point.Fn.ORDER;
  const twin = concat([
    value.slice(0, 32),
    Uint8Array.fromHex(s.toString(16).padStart(64, "0")).reverse(),
  ]);
  const signature = signatureOf(publicKey.wire, fields(ED25519, twin));
  assert.equal(await verifySignature(signature, message, "test"), null);
});

Deno.test("a batch gives each signer in order, and null for each that fails", async () => {
  const keys = [await testKey("claude"), await testKey("codex")];
  const batch = await Promise.all(Array.from({ length: 700 }, async (_, index) => ({
    message: encode(`${index}`),
    signature: await keys[index % 2].signer.sign(encode(index % 7 ? `${index}` : "other"), "test"),
  })));
  assert.deepEqual(
    (await Promise.all(
      batch.map(({ signature, message }) => verifySignature(signature, message, "test")),
    )).map((key) => key?.fingerprint),
    batch.map((_, index) => index % 7 ? keys[index % 2].fingerprint : undefined),
  );
});
