import { misuse } from "../../errors.ts";
import { CAPABILITIES, isCapability } from "../../hub/capabilities.ts";
import { loadPublicKey } from "../../ssh/key_source.ts";
import { formatPublicKey } from "../../ssh/public_key.ts";
import { requireTrust } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { appendEntries, type Cosigned } from "./entries.ts";
import { findMember, namesFingerprint } from "./subject.ts";

export interface GrantOptions extends Cosigned {
  /** A public key, as a path or as text; or the fingerprint of a key that was granted before. */
  readonly subject: string;
  readonly capabilities: readonly string[];
  /** In seconds; 0 is never. */
  readonly expiresIn?: number;
}

export interface Granted {
  readonly subject: string;
  readonly capabilities: readonly string[];
  readonly expiresAt: string | null;
}

/** Admits a key, or replaces what it holds. */
export async function grant(workspace: Workspace, options: GrantOptions): Promise<Granted> {
  const { context } = workspace;
  const capabilities = [...new Set(options.capabilities)];
  const unknown = capabilities.find((name) => !isCapability(name));
  if (unknown !== undefined || capabilities.length === 0) {
    throw misuse(
      unknown ? `${JSON.stringify(unknown)} is not a capability` : "a grant needs a capability",
      `choose among ${CAPABILITIES.join(", ")} and hub.check:<name>`,
    );
  }

  const known = namesFingerprint(options.subject) &&
    findMember(await requireTrust(workspace), options.subject, context).grants.at(-1)?.publicKey;
  const key = loadPublicKey(known || options.subject, context);
  const expiry = options.expiresIn && new Date(context.now().getTime() + options.expiresIn * 1000);
  if (expiry && !(expiry.getUTCFullYear() <= 9999)) {
    throw misuse("that expiry is too far away", "leave it out for a grant that never expires");
  }
  const expiresAt = expiry ? expiry.toISOString() : null;

  const granted = { subject: key.fingerprint, capabilities, expiresAt };
  await appendEntries(workspace, options, () => [
    { type: "trust.grant", publicKey: formatPublicKey(key), ...granted },
  ]);
  return granted;
}
