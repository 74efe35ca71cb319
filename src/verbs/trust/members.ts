import { misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Page, PageRequest } from "../../hub/index/search.ts";
import type { LogRecord } from "../../hub/log/judge.ts";
import type { RevocationReason, TrustEvent } from "../../hub/trust/events.ts";
import type { Roots } from "../../hub/trust/genesis.ts";
import { hasExpired, type Member, openRevocation } from "../../hub/trust/trust.ts";
import { requireTrust } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { commentOf } from "./subject.ts";

/** A key that is or was a member. */
export interface MemberView {
  readonly fingerprint: string;
  /** The comment of its public key. */
  readonly name: string;
  readonly publicKey: string | null;
  readonly status: "active" | "expired" | "revoked";
  /** Those of its last grant, even if that no longer holds. */
  readonly capabilities: readonly string[];
  readonly grantedAt: string | null;
  readonly grantedBy: readonly string[];
  readonly expiresAt: string | null;
  readonly revoked: {
    readonly reason: RevocationReason;
    readonly at: string;
    readonly by: readonly string[];
    readonly compromisedAt: string | null;
  } | null;
}

export interface Members extends Roots {
  readonly repo: string;
  /** In order of admission, and then the revoked in order of revocation. */
  readonly members: readonly MemberView[];
  /** Entries of the trust log that have no effect. */
  readonly ignored: readonly { readonly commit: Oid; readonly reason: string }[];
}

/** One commit of the trust log. */
export type TrustEntry = Pick<
  LogRecord<TrustEvent>,
  "commit" | "id" | "type" | "at" | "signers" | "status" | "reason" | "event"
>;

/** Everyone that the trust log names. */
export async function listMembers(workspace: Workspace): Promise<Members> {
  await requireTrust(workspace);
  const { trust: { repoId, roots, threshold, members }, records } = await workspace.hub.trustLog();
  const now = workspace.context.now();
  const position = new Map(records.map(({ commit }, index) => [commit, index]));
  const rank = (member: Member): number => position.get(openRevocation(member)?.commits[0]!) ?? -1;
  return {
    repo: repoId,
    roots,
    threshold,
    members: [...members.values()].sort((a, b) => rank(a) - rank(b)).map((one) => viewOf(one, now)),
    ignored: records.flatMap(({ commit, reason }) => reason === null ? [] : { commit, reason }),
  };
}

/** The audit trail, oldest first unless asked otherwise. */
export async function trustLog(
  workspace: Workspace,
  { cursor, limit = Infinity, order = "oldest" }: PageRequest = {},
): Promise<Page<TrustEntry>> {
  await requireTrust(workspace);
  const { records } = await workspace.hub.trustLog();
  const ordered = order === "oldest" ? records : records.toReversed();
  const start = cursor ? ordered.findIndex(({ commit }) => commit === cursor) + 1 : 0;
  if (cursor && start === 0) throw misuse("that cursor is not of this trust log");
  const items = ordered.slice(start, start + limit)
    .map(({ commit, id, type, at, signers, status, reason, event }) => (
      { commit, id, type, at, signers, status, reason, event }
    ));
  return {
    items,
    nextCursor: start + limit < ordered.length ? items.at(-1)?.commit ?? null : null,
  };
}

function viewOf(member: Member, now: Date): MemberView {
  const grant = member.grants.at(-1);
  const revocation = openRevocation(member);
  const unrevoked = grant && !hasExpired(grant, now.getTime()) ? "active" : "expired";
  return {
    fingerprint: member.fingerprint,
    name: commentOf(grant?.publicKey),
    publicKey: grant?.publicKey ?? null,
    status: revocation ? "revoked" : unrevoked,
    capabilities: grant?.capabilities ?? [],
    grantedAt: grant?.grantedAt ?? null,
    grantedBy: grant?.grantedBy ?? [],
    expiresAt: grant?.expiresAt ?? null,
    revoked: revocation && {
      reason: revocation.reason,
      at: revocation.revokedAt,
      by: revocation.revokedBy,
      compromisedAt: revocation.compromisedAt,
    },
  };
}
