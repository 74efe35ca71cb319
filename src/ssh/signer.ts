import { failure, type WaymarkError } from "../errors.ts";
import { type KeyContext, type KeyText, readKeySource } from "./key_source.ts";
import { damaged, parsePrivateKey } from "./private_key.ts";
import { formatPublicKey, parsePublicKey, type PublicKey } from "./public_key.ts";
import { importSeed } from "./seed.ts";
import { formatSignature, signedData } from "./signature.ts";
import type { KeygenKey } from "./ssh_keygen.ts";

/** Something that can sign as one key. */
export interface Signer {
  readonly publicKey: PublicKey;
  /** An armoured SSHSIG of `message`, as `ssh-keygen -Y sign -n namespace` makes it. */
  sign(message: Uint8Array, namespace: string): Promise<string>;
}

/**
 * A signer from the path of a key file, or from the key itself. A plain Ed25519 key signs in
 * process; one with a passphrase, on hardware or in an agent signs through `ssh-keygen`.
 */
export async function loadSigner(source: string, context: KeyContext): Promise<Signer> {
  const given = readKeySource(source, context);
  if (!given.isPrivate) return agentSigner(given, context);

  const { publicKey, seed, text } = parsePrivateKey(given.text, given.subject);
  if (seed !== null) return await seedSigner(seed, publicKey, given.subject);
  return keygenSigner({
    publicKey,
    text,
    path: text === given.text ? given.path : null,
    explain: (cause) =>
      failure(
        `ssh-keygen could not sign with ${given.subject}: ${cause}`,
        "a key with a passphrase needs a terminal or `ssh-add`; a hardware key needs its token",
      ),
  }, context);
}

async function seedSigner(
  seed: Uint8Array,
  publicKey: PublicKey,
  subject: string,
): Promise<Signer> {
  const { key, point } = await importSeed(seed);
  if (point.toHex() !== publicKey.point.toHex()) {
    throw damaged(subject, "its secret does not match its public key");
  }
  return {
    publicKey,
    async sign(message, namespace) {
      const value = await crypto.subtle.sign("Ed25519", key, await signedData(message, namespace));
      return formatSignature(publicKey, namespace, new Uint8Array(value));
    },
  };
}

/** A public key can sign only if an agent holds its private half. */
function agentSigner(given: KeyText, context: KeyContext): Signer {
  const publicKey = parsePublicKey(given.text, given.subject);
  const explain = (): WaymarkError =>
    failure(
      `${given.subject} is a public key, and signing needs the private one`,
      "give the file without `.pub`, or load that into ssh-agent with `ssh-add`",
    );
  // The agent on Windows listens on a fixed pipe, which no variable names.
  if (!context.env.SSH_AUTH_SOCK && Deno.build.os !== "windows") throw explain();
  const text = `${formatPublicKey(publicKey)}\n`;
  return keygenSigner({ publicKey, text, path: null, explain }, context);
}

function keygenSigner(key: KeygenKey, context: KeyContext): Signer {
  return {
    publicKey: key.publicKey,
    async sign(message, namespace) {
      const { signWithKeygen } = await import("./ssh_keygen.ts");
      return await signWithKeygen(key, message, namespace, context.env);
    },
  };
}
