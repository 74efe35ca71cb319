import { sha256 } from "@noble/hashes/sha2.js";
import { join } from "pathe";
import { decode, encode } from "../../src/bytes.ts";
import { generateKey } from "../../src/ssh/generate.ts";
import { formatPublicKey, type PublicKey } from "../../src/ssh/public_key.ts";
import { loadSigner, type Signer } from "../../src/ssh/signer.ts";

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
  return await describe((await generateKey(`${name}@example.com`, seed)).text);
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

async function describe(text: string): Promise<TestKey> {
  const signer = await loadSigner(text, { cwd: ".", env: {} });
  const { publicKey } = signer;
  const line = formatPublicKey(publicKey);
  return { signer, publicKey, fingerprint: publicKey.fingerprint, line, text };
}
