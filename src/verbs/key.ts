import type { Context } from "../context.ts";
import { misuse } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import { once } from "../once.ts";
import { sourceOfSigningKey } from "../ssh/key_source.ts";
import { loadSigner, type Signer } from "../ssh/signer.ts";

/** Who signs. */
export interface Keyholder {
  /** The user's key, as a path or as text, if they have one. */
  readonly key: string | undefined;
  /** Loads that key, once. Throws a usage error if there is none. */
  signer(): Promise<Signer>;
}

/** The holder of this key, or of none. */
export function keyholder(key: string | undefined, context: Context): Keyholder {
  return {
    key,
    signer: once(() => key === undefined ? Promise.reject(noKey()) : loadSigner(key, context)),
  };
}

/** The error for a verb that needs a key and was given none. */
export function noKey(): Error {
  return misuse(
    "this needs a key, and none was given",
    "pass --key FILE, set WAYMARK_KEY, or set git's user.signingkey to an SSH key",
  );
}

/** The key that signs when none is named. */
export function defaultKey(
  { config, workTree }: Pick<Repository, "config"> & Partial<Pick<Repository, "workTree">>,
  context: Context,
): string | undefined {
  if (context.env.WAYMARK_KEY) return context.env.WAYMARK_KEY;
  const signingKey = config.get("user.signingkey");
  // Without `gpg.format`, it is an OpenPGP key's id, unless it is plainly a path or an SSH key.
  const isSsh = config.get("gpg.format") === "ssh" || /[/\\]|^key::|^ssh-/.test(signingKey ?? "");
  // Git takes a relative path from the top of the work tree.
  const top = { env: context.env, cwd: workTree ?? context.cwd };
  return signingKey && isSsh ? sourceOfSigningKey(signingKey, top) : undefined;
}
