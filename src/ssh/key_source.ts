import { resolve } from "pathe";
import { decode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { failure, messageOf, notFound } from "../errors.ts";
import { expandHome } from "../home.ts";
import { MAX_KEY_BYTES } from "./limits.ts";
import { parsePrivateKey } from "./private_key.ts";
import { MAKE_A_KEY, parsePublicKey, type PublicKey } from "./public_key.ts";

/** Where relative paths and `~` lead, and the environment that `ssh-keygen` gets. */
export type KeyContext = Pick<Context, "cwd" | "env">;

/** Either half of a key, as it was given. */
export interface KeyText {
  readonly text: string;
  readonly isPrivate: boolean;
  /** The file that it came from; null when the key itself was given. */
  readonly path: string | null;
  /** Names the key in errors, and never quotes it. */
  readonly subject: string;
}

/** Reads a key source: the path of a key file, or the key itself. */
export function readKeySource(source: string, context: KeyContext): KeyText {
  const path = isKeyItself(source) ? null : pathOf(source.trim(), context);
  const text = path === null ? source : readKeyFile(path);
  const subject = path === null ? "the key given" : `the key in ${path}`;
  if (text.trim() === "") throw failure(`${subject} is empty`, MAKE_A_KEY);
  if (text.includes("\0")) {
    throw failure(`${subject} is not UTF-8 text`, "if it is UTF-16, save it again as UTF-8");
  }
  return { text, isPrivate: text.includes("-----BEGIN "), path, subject };
}

/** The public key of a source that holds either half. Never asks for a passphrase. */
export function loadPublicKey(source: string, context: KeyContext): PublicKey {
  const { text, isPrivate, subject } = readKeySource(source, context);
  return isPrivate ? parsePrivateKey(text, subject).publicKey : parsePublicKey(text, subject);
}

/**
 * The key source that git's `user.signingkey` means: `key::` marks a literal key, and a `.pub` file
 * stands for the private key beside it, if there is one.
 */
export function sourceOfSigningKey(value: string, context: KeyContext): string {
  if (value.startsWith("key::")) return value.slice("key::".length);
  if (isKeyItself(value)) return value;
  const path = pathOf(value, context);
  const privatePath = path.replace(/\.pub$/, "");
  try {
    return Deno.statSync(privatePath).isFile ? privatePath : path;
  } catch {
    return path;
  }
}

/**
 * A mangled key must not be taken for a path, since errors quote paths. So this also knows a private
 * key by its body, and by the start of its base64 form.
 */
function isKeyItself(source: string): boolean {
  return /-----(BEGIN|END) |\sAAAA|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTi|\n|^$/.test(source.trim());
}

function pathOf(source: string, { cwd, env }: KeyContext): string {
  return resolve(cwd, expandHome(source, env));
}

/** Reads to the end rather than by size, as the file may be a pipe. */
function readKeyFile(path: string): string {
  const buffer = new Uint8Array(MAX_KEY_BYTES + 1);
  let size = 0;
  try {
    using file = Deno.openSync(path);
    while (size < buffer.length) {
      const count = file.readSync(buffer.subarray(size));
      if (count === null) return decode(buffer.subarray(0, size));
      size += count;
    }
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw notFound(`no key file at ${path}`, MAKE_A_KEY);
    throw failure(`cannot read the key in ${path}: ${messageOf(error)}`);
  }
  throw failure(`${path} is over ${MAX_KEY_BYTES / 1024} KiB, too large to be a key`);
}
