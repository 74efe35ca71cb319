import { misuse } from "../../errors.ts";
import type { RevocationReason } from "../../hub/trust/events.ts";
import { type Member, openRevocation, type Trust } from "../../hub/trust/trust.ts";
import { requireTrust } from "../lookup.ts";
import { catchUp } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { appendEntries, type Cosigned, signersOf } from "./entries.ts";
import { findMember } from "./subject.ts";

export interface RevokeOptions extends Cosigned {
  /** A fingerprint, the start of one, or the key's file. */
  readonly subject: string;
  readonly reason?: RevocationReason;
  /** For a compromised key: when that began. By default all that it ever signed is void. */
  readonly since?: Date;
  /** Decides whether the members whom a compromised key admitted go too. By default they stay. */
  withAdmitted?(members: readonly Member[]): boolean;
}

export interface Revoked {
  readonly subject: string;
  readonly reason: RevocationReason;
  /** The members whom it admitted, directly or not, that were revoked with it. */
  readonly alsoRevoked: readonly string[];
  /** Those that were not. */
  readonly stillAdmitted: readonly string[];
}

/** Puts a key out. Every credential that it minted dies with it. */
export async function revoke(workspace: Workspace, options: RevokeOptions): Promise<Revoked> {
  const { reason = "left", since } = options;
  if (since && reason !== "compromised") {
    throw misuse("only a compromise has a starting time", "add --reason compromised");
  }
  if (since && since > workspace.context.now()) {
    throw misuse(
      `${since.toISOString()} is still to come, so nothing would be void`,
      "a time with no zone is UTC; leave it out to void all that the key signed",
    );
  }
  // A clone that lags would not know the key, or everyone whom it has admitted.
  await catchUp(workspace);
  const trust = await requireTrust(workspace);
  const subject = findMember(trust, options.subject, workspace.context).fingerprint;

  const signers = (await signersOf(workspace, options)).map(({ publicKey }) =>
    publicKey.fingerprint
  );
  const admitted = reason === "compromised"
    ? admittedBy(trust, subject).filter(({ fingerprint }) => !signers.includes(fingerprint))
    : [];
  const names = admitted.map(({ fingerprint }) => fingerprint);
  const alsoRevoked = admitted.length > 0 && options.withAdmitted?.(admitted) ? names : [];

  // The subject goes last, as it may be the very key that signs.
  const entry = { type: "trust.revoke", reason, compromisedAt: since?.toISOString() } as const;
  await appendEntries(
    workspace,
    options,
    () => [...alsoRevoked, subject].map((subject) => ({ ...entry, subject })),
  );
  if (trust.roots.some(({ fingerprint }) => fingerprint === subject)) {
    workspace.context.warn(
      "this key is still a root, and a quorum of roots can grant anything; " +
        "replace it with `waymark hub roots --root-key …`",
    );
  }
  return { subject, reason, alsoRevoked, stillAdmitted: alsoRevoked.length > 0 ? [] : names };
}

/** The keys whose present grant this key signed, and those that they admitted in turn. */
function admittedBy({ members }: Trust, issuer: string): Member[] {
  const issuers = new Set([issuer]);
  for (const key of issuers) {
    for (const { fingerprint, grants } of members.values()) {
      if (grants.at(-1)?.grantedBy.includes(key)) issuers.add(fingerprint);
    }
  }
  return [...issuers].slice(1).map((key) => members.get(key)!)
    .filter((member) => !openRevocation(member));
}
