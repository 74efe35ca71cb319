import type { Context } from "../../context.ts";
import { misuse, notFound } from "../../errors.ts";
import type { Member, Trust } from "../../hub/trust/trust.ts";
import { loadPublicKey } from "../../ssh/key_source.ts";

/** Whether a user named a key by its fingerprint, or the start of one, rather than by a file. */
export function namesFingerprint(subject: string): boolean {
  return /^SHA256:/i.test(subject.trim());
}

/** The member that a fingerprint, the start of one, or a key file names. */
export function findMember(trust: Trust, subject: string, context: Context): Member {
  const start = namesFingerprint(subject)
    ? subject.trim().replace(/^SHA256:/i, "SHA256:").replace(/=$/, "")
    : loadPublicKey(subject, context).fingerprint;
  const found = [...trust.members.values()].filter(({ fingerprint }) =>
    start !== "SHA256:" && fingerprint.startsWith(start)
  );
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    throw misuse(`${start} is the start of ${found.length} fingerprints`, "give more of it");
  }
  throw notFound(`${start} was never a member`, "`waymark hub members` lists the fingerprints");
}

/** The comment of an OpenSSH public key line, which is the nearest thing that a key has to a name. */
export function commentOf(publicKey: string | undefined): string {
  return publicKey?.trim().split(/\s+/).slice(2).join(" ") ?? "";
}
