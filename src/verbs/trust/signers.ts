import type { Workspace } from "../workspace.ts";
import { listMembers, type MemberView } from "./members.ts";

/** One line of git's `allowed_signers` file. */
export interface AllowedSigner {
  readonly principal: string;
  /** The key's type and base64, without its comment. */
  readonly key: string;
  readonly validBefore: string | null;
}

/** The members whose commit signatures git should accept, each until their membership ended. */
export async function allowedSigners(workspace: Workspace): Promise<AllowedSigner[]> {
  const { members } = await listMembers(workspace);
  return members.flatMap((member) => {
    const { publicKey, revoked, expiresAt } = member;
    // Whoever holds a stolen key also chooses the dates of its commits.
    if (publicKey === null || revoked?.reason === "compromised") return [];
    const [validBefore = null] = [expiresAt, revoked?.at].flatMap((end) => end ?? []).sort();
    const key = publicKey.trim().split(/\s+/).slice(0, 2).join(" ");
    return { principal: principalOf(member), key, validBefore };
  });
}

/** A signer as `ssh-keygen -Y verify` reads it. */
export function formatAllowedSigner({ principal, key, validBefore }: AllowedSigner): string {
  const until = validBefore && `,valid-before="${validBefore.slice(0, 19).replace(/\D/g, "")}Z"`;
  return `${principal} namespaces="git"${until ?? ""} ${key}`;
}

/** A principal is a pattern, so only a comment that is plainly one word may be used as one. */
function principalOf({ name, fingerprint }: MemberView): string {
  return /^[\w.+@-]+$/.test(name) ? name : fingerprint;
}
