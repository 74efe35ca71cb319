import type { Oid } from "../../git/hash.ts";
import type { LogRecord } from "../log/judge.ts";
import type { Ancestry } from "../log/order.ts";
import type { RevocationReason, TrustEvent } from "./events.ts";
import type { Roots } from "./genesis.ts";

/** One accepted grant. */
export interface Grant {
  readonly commit: Oid;
  /** The key as an OpenSSH line, with its comment. */
  readonly publicKey: string;
  readonly capabilities: readonly string[];
  readonly expiresAt: string | null;
  readonly grantedAt: string;
  readonly grantedBy: readonly string[];
}

/** A window in which a key was out. */
export interface Revocation {
  /** The revocation that opened the window, then any others inside it. */
  readonly commits: readonly Oid[];
  readonly reason: RevocationReason;
  readonly revokedAt: string;
  readonly revokedBy: readonly string[];
  /** For a compromised key, from when its records are void; null for all of them. */
  readonly compromisedAt: string | null;
  /** The grant that let the key back in. */
  readonly closedBy: Oid | null;
}

/** All that the trust log says of one key. */
export interface Member {
  readonly fingerprint: string;
  /** Oldest first. Empty for a key that was revoked without ever being granted. */
  readonly grants: readonly Grant[];
  /** Oldest first. Only the last can be open. */
  readonly revocations: readonly Revocation[];
}

/** The fold of the genesis and the trust log. */
export interface Trust extends Roots {
  readonly repoId: string;
  /** The genesis commit. */
  readonly genesis: Oid;
  /** The tip of the trust log; the genesis commit while the log is empty. */
  readonly head: Oid;
  /** By fingerprint, in order of admission. Holds expired and revoked keys too. */
  readonly members: ReadonlyMap<string, Member>;
  /** The dates of the checkpoints in milliseconds, the earliest first. */
  readonly checkpoints: readonly number[];
  /** The date of the last entry that changed the members or the roots. */
  readonly changedAt: string | null;
  /** Of the trust log's commits and the genesis. */
  readonly ancestry: Ancestry;
  /** For each trust head, the date of the newest accepted entry that it reaches, in milliseconds. */
  readonly headTimes: ReadonlyMap<Oid, number>;
  /**
   * The last commit that could change how an older head is judged: a join or a compromise. While it
   * stays the same, a record that declared a known head keeps its verdict.
   */
  readonly epoch: Oid;
}

/** Every commit of the trust log, with its verdict. */
export type TrustRecords = readonly LogRecord<TrustEvent>[];

/** A trust and its records. Checkpoints pile up, so only a reader that lists them loads those. */
export interface TrustLog {
  readonly trust: Trust;
  readonly records: TrustRecords;
}

/** What a key may do at one moment. */
export interface Standing {
  readonly member: boolean;
  /** Why it is no member. */
  readonly why: string | null;
  /** Empty unless it is a member. */
  readonly capabilities: readonly string[];
  readonly expiresAt: string | null;
}

/** The revocation that holds for the key now, if any. */
export function openRevocation(member: Member | undefined): Revocation | null {
  const last = member?.revocations.at(-1);
  return last?.closedBy === null ? last : null;
}

/** Whether the grant had run out by that time, in milliseconds. */
export function hasExpired(grant: Grant, time: number): boolean {
  return grant.expiresAt !== null && Date.parse(grant.expiresAt) <= time;
}

/** The key's standing at the tip of the trust log. */
export function standingOf(
  trust: Pick<Trust, "members">,
  fingerprint: string,
  now: Date,
): Standing {
  const member = trust.members.get(fingerprint);
  const grant = member?.grants.at(-1);
  const revocation = openRevocation(member);
  const expiresAt = grant?.expiresAt ?? null;
  const out = (why: string): Standing => ({ member: false, why, capabilities: [], expiresAt });

  if (revocation) return out(`${fingerprint} is revoked (${revocation.reason})`);
  if (grant === undefined) return out(`${fingerprint} is not a member`);
  if (hasExpired(grant, now.getTime())) {
    return out(`the grant of ${fingerprint} expired at ${expiresAt}`);
  }
  return { member: true, why: null, capabilities: grant.capabilities, expiresAt };
}
