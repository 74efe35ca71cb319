import { sha256 } from "@noble/hashes/sha2.js";
import { join } from "pathe";
import { concat, decode, encode } from "../../src/bytes.ts";
import { armour } from "../../src/ssh/armour.ts";
import { ED25519, formatPublicKey, type PublicKey } from "../../src/ssh/public_key.ts";
import { loadSigner, type Signer } from "../../src/ssh/signer.ts";
import { fields, uint32 } from "../../src/ssh/wire.ts";

/** Both halves of a key. */
export interface TestKey {
  readonly signer: Signer;
  readonly publicKey: PublicKey;
  readonly fingerprint: string;
  /** The public key as one OpenSSH line. */
  readonly line: string;
  /** The private key file's text. */
  readonly text: string;
}

/** A key that is also on disk. */
export interface TestKeyFile extends TestKey {
  readonly path: string;
  readonly publicPath: string;
}

/** The same key for the same name, in every run, made without starting a program. */
export async function testKey(name: string): Promise<TestKey> {
  const seed = sha256(encode(`waymark test key ${name}`));
  return await describe(privateKeyText(seed, await pointOf(seed), `${name}@example.com`));
}

/** `testKey(name)`, written to `directory/name` and `directory/name.pub`. */
export async function writeTestKey(directory: string, name: string): Promise<TestKeyFile> {
  const key = await testKey(name);
  const path = join(directory, name);
  Deno.writeTextFileSync(path, key.text, { mode: 0o600 });
  Deno.writeTextFileSync(`${path}.pub`, `${key.line}\n`);
  return { ...key, path, publicPath: `${path}.pub` };
}

/** A new key from the real `ssh-keygen`, at `directory/name`. */
export async function sshKeygen(directory: string, name: string): Promise<TestKeyFile> {
  const path = join(directory, name);
  const args = ["-q", "-t", "ed25519", "-N", "", "-C", `${name}@example.com`, "-f", path];
  const output = await new Deno.Command("ssh-keygen", { args }).output();
  if (!output.success) throw new Error(`ssh-keygen failed: ${decode(output.stderr)}`);
  return { ...await describe(Deno.readTextFileSync(path)), path, publicPath: `${path}.pub` };
}

/** An unencrypted OpenSSH private key file with these parts, whether or not they agree. */
export function privateKeyText(seed: Uint8Array, point: Uint8Array, comment: string): string {
  const check = uint32(0x5eed);
  const secret = concat([check, check, fields(ED25519, point, concat([seed, point]), comment)]);
  const padding = Uint8Array.from({ length: -secret.length & 7 }, (_, index) => index + 1);
  const file = concat([
    encode("openssh-key-v1\0"),
    fields("none", "none", ""),
    uint32(1),
    fields(fields(ED25519, point), concat([secret, padding])),
  ]);
  return armour("OPENSSH PRIVATE KEY", file);
}

async function pointOf(seed: Uint8Array): Promise<Uint8Array> {
  const pkcs8 = concat([Uint8Array.fromHex("302e020100300506032b657004220420"), seed]);
  const key = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const { x } = await crypto.subtle.exportKey("jwk", key);
  return Uint8Array.fromBase64(x!, { alphabet: "base64url" });
}

async function describe(text: string): Promise<TestKey> {
  const signer = await loadSigner(text, { cwd: ".", env: {} });
  const { publicKey } = signer;
  const line = formatPublicKey(publicKey);
  return { signer, publicKey, fingerprint: publicKey.fingerprint, line, text };
}
