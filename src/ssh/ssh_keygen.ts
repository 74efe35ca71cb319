import { decode } from "../bytes.ts";
import type { Env } from "../context.ts";
import { failure, messageOf, type WaymarkError } from "../errors.ts";
import type { PublicKey } from "./public_key.ts";
import { verifySignature } from "./verify.ts";

/** A key whose secret only `ssh-keygen` can reach. */
export interface KeygenKey {
  readonly publicKey: PublicKey;
  /** A public key, or a private one whose secret is encrypted or on hardware. */
  readonly text: string;
  /** A file that holds exactly `text`, if there is one. */
  readonly path: string | null;
  /** The error to show when `ssh-keygen` fails for the cause given. */
  explain(cause: string): WaymarkError;
}

/** Signs with `ssh-keygen -Y sign`, which asks the agent, the terminal or the token as needed. */
export async function signWithKeygen(
  key: KeygenKey,
  message: Uint8Array,
  namespace: string,
  env: Env,
): Promise<string> {
  const path = key.path ?? Deno.makeTempFileSync({ prefix: "waymark-key-" });
  try {
    if (key.path === null) Deno.writeTextFileSync(path, key.text);
    const child = startKeygen(["-q", "-Y", "sign", "-n", namespace, "-f", path], env);
    // When it fails early it closes the pipe, and its own message says why.
    const sent = ReadableStream.from([message]).pipeTo(child.stdin).catch(() => {});
    const [output] = await Promise.all([child.output(), sent]);
    if (!output.success) throw key.explain(decode(output.stderr).trim().split(/\r?\n/).join("; "));

    const signature = decode(output.stdout).replaceAll("\r\n", "\n");
    const signer = await verifySignature(signature, message, namespace);
    if (signer?.fingerprint !== key.publicKey.fingerprint) {
      throw key.explain("what it gave is not this key's signature");
    }
    return signature;
  } finally {
    if (key.path === null) Deno.removeSync(path);
  }
}

function startKeygen(args: string[], env: Env): Deno.ChildProcess {
  // Deno refuses to pass on the dynamic loader's variables when `run` names its programs.
  const passed = Object.entries(env).filter((entry): entry is [string, string] =>
    entry[1] !== undefined && !/^(LD|DYLD)_/.test(entry[0])
  );
  try {
    return new Deno.Command("ssh-keygen", {
      args,
      clearEnv: true,
      env: Object.fromEntries(passed),
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw failure(
      `this key signs through ssh-keygen, which did not start: ${messageOf(error)}`,
      "install OpenSSH 8.2 or later, or use an Ed25519 key with no passphrase",
    );
  }
}
