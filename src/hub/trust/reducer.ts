import { holds, isCapability, RETIRED_CAPABILITIES } from "../capabilities.ts";
import { type Candidate, refused, type Verdict } from "../log/judge.ts";
import type { TrustEvent } from "./events.ts";
import { fingerprintOfLine, parseRoots, type Root } from "./genesis.ts";
import { type Member, openRevocation, type Revocation, standingOf } from "./trust.ts";

/** The part of the trust that entries change. */
export interface Membership {
  roots: readonly Root[];
  threshold: number;
  readonly members: Map<string, Member>;
  readonly checkpoints: number[];
}

/** An entry, and what its signers may do between them. */
interface Entry<Type extends TrustEvent["type"]> {
  readonly event: Extract<TrustEvent, { type: Type }>;
  readonly commit: string;
  readonly at: string;
  readonly isArriving: boolean;
  /** The signers that are roots or members. */
  readonly issuers: readonly string[];
  readonly hasQuorum: boolean;
  may(capability: string): boolean;
}

/** Applies one entry to the state, if its signers may write it. */
export function applyEntry(
  state: Membership,
  { stored, envelope, event, arrivesAt }: Candidate<TrustEvent>,
  barred: (signer: string) => boolean,
): Verdict {
  const isRoot = (signer: string): boolean =>
    state.roots.some(({ fingerprint }) => fingerprint === signer);
  const when = new Date(Math.max(Date.parse(envelope.issuedAt), arrivesAt?.getTime() ?? -Infinity));
  const rightsOf = (signer: string): readonly string[] =>
    barred(signer) ? [] : standingOf(state, signer, when).capabilities;

  const hasQuorum = stored.signers.filter(isRoot).length >= state.threshold;
  const rights = stored.signers.flatMap(rightsOf);
  const entry = {
    commit: stored.commit,
    at: envelope.issuedAt,
    isArriving: arrivesAt !== null,
    issuers: stored.signers.filter((signer) => isRoot(signer) || rightsOf(signer).length > 0),
    hasQuorum,
    may: (capability: string) => hasQuorum || holds(rights, capability),
  };

  let reason: string | void;
  if (event.type === "trust.grant") reason = grant(state, { ...entry, event });
  else if (event.type === "trust.revoke") reason = revoke(state, { ...entry, event });
  else if (event.type === "trust.root-change") reason = changeRoots(state, { ...entry, event });
  else reason = checkpoint(state, { ...entry, event });
  return reason ? refused(reason) : { status: "accepted", signer: entry.issuers[0] };
}

function grant({ members }: Membership, entry: Entry<"trust.grant">): string | void {
  const { event: { subject, publicKey, expiresAt, capabilities }, commit, may } = entry;
  if (!may("member.invite")) return "issuer may not invite members";
  if (fingerprintOfLine(publicKey) !== subject) return "its subject is not its public key";
  const given = capabilities.filter((name) => !RETIRED_CAPABILITIES.includes(name));
  if (!given.every(isCapability)) return "it names an unknown capability";
  const lacking = given.find((name) => !may(name));
  if (lacking) return `issuer cannot grant ${lacking}`;

  const member = members.get(subject) ?? { fingerprint: subject, grants: [], revocations: [] };
  const window = openRevocation(member);
  if (!may("member.revoke")) {
    if (window) return "issuer needs member.revoke to re-admit a revoked key";
    // A grant replaces the last one, so it could take away what its issuer may not touch.
    const taken = member.grants.at(-1)?.capabilities.find((name) => !may(name));
    if (taken && entry.isArriving) return `issuer needs member.revoke to take away ${taken}`;
  }
  // A key that is let back in goes to the end of the order of admission.
  if (window) members.delete(subject);
  members.set(subject, {
    fingerprint: subject,
    grants: [...member.grants, {
      commit,
      publicKey,
      capabilities,
      expiresAt,
      grantedAt: entry.at,
      grantedBy: entry.issuers,
    }],
    revocations: window
      ? member.revocations.with(-1, { ...window, closedBy: commit })
      : member.revocations,
  });
}

function revoke({ members }: Membership, entry: Entry<"trust.revoke">): string | void {
  if (!entry.may("member.revoke")) return "issuer may not revoke members";
  const { subject, reason, compromisedAt } = entry.event;
  const member = members.get(subject) ?? { fingerprint: subject, grants: [], revocations: [] };
  const revocation: Revocation = {
    commits: [entry.commit],
    reason,
    revokedAt: entry.at,
    revokedBy: entry.issuers,
    compromisedAt: reason === "compromised" ? compromisedAt : null,
    closedBy: null,
  };
  const window = openRevocation(member);
  const revocations = window
    ? member.revocations.with(-1, widen(window, revocation))
    : [...member.revocations, revocation];
  members.set(subject, { ...member, revocations });
}

/** A second revocation keeps the window's start, the stronger reason and the earlier compromise. */
function widen(window: Revocation, later: Revocation): Revocation {
  const voidFrom = ({ reason, compromisedAt }: Revocation): number => {
    if (reason !== "compromised") return Infinity;
    return compromisedAt === null ? -Infinity : Date.parse(compromisedAt);
  };
  const { reason, compromisedAt } = voidFrom(later) < voidFrom(window) ? later : window;
  return { ...window, commits: [...window.commits, ...later.commits], reason, compromisedAt };
}

function changeRoots(state: Membership, entry: Entry<"trust.root-change">): string | void {
  if (!entry.hasQuorum) return "root change needs the root quorum";
  const changed = parseRoots(entry.event);
  if (typeof changed === "string") return changed;
  state.roots = changed.roots;
  state.threshold = changed.threshold;
}

function checkpoint({ checkpoints }: Membership, entry: Entry<"trust.checkpoint">): string | void {
  if (!entry.may("repo.admin")) return "a checkpoint needs repo.admin or the root quorum";
  checkpoints.push(Date.parse(entry.at));
}
