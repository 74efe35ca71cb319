import type { Oid } from "../../git/hash.ts";
import { holds } from "../capabilities.ts";
import type { Candidate } from "../log/judge.ts";
import { hasExpired, type Revocation, standingOf, type Trust } from "./trust.ts";

/** The signer that a record counts for and what it held, or why there is none. */
export type Authority =
  | { readonly status: "accepted"; readonly signer: string; holds(capability: string): boolean }
  | { readonly status: "refused" | "waiting"; readonly reason: string };

/** The floor with these trust heads added, less every head that another one reaches. */
export function raiseFloor(
  { ancestry }: Trust,
  floor: readonly Oid[],
  heads: readonly Oid[],
): readonly Oid[] {
  let raised = floor;
  for (const head of heads) {
    if (raised.some((other) => ancestry.reaches(other, head))) continue;
    raised = [...raised.filter((other) => !ancestry.reaches(head, other)), head];
  }
  return raised;
}

/**
 * Finds a signer of the record that held one of the capabilities, at the trust head that the record
 * declares, raised to the floor. A record that is arriving must also pass as things stand now.
 * A `permanent` verdict is one that a later compromise does not undo.
 */
export function authorize(
  trust: Trust,
  candidate: Candidate<unknown>,
  floor: readonly Oid[],
  needs: readonly string[],
  { permanent = false } = {},
): Authority {
  const declared = candidate.envelope.trustHead ?? trust.head;
  if (!trust.ancestry.has(declared)) {
    return { status: "waiting", reason: `its trust head ${declared} is not in this trust log yet` };
  }
  const heads = raiseFloor(trust, floor, [declared]);
  const issuedAt = Date.parse(candidate.envelope.issuedAt);
  const reached = (commit: Oid | null): boolean =>
    commit !== null && heads.some((head) => trust.ancestry.reaches(head, commit));

  function applies({ commits, reason, compromisedAt, closedBy }: Revocation): boolean {
    if (reached(closedBy)) return false;
    if (commits.some(reached)) return true;
    if (reason !== "compromised" || permanent) return false;
    // A thief can backdate a record, but not to before the trust entries that it builds on.
    const earliest = Math.max(issuedAt, ...heads.map((head) => trust.headTimes.get(head) ?? 0));
    return compromisedAt === null || earliest >= Date.parse(compromisedAt);
  }

  function judge(signer: string): Authority {
    const refuse = (reason: string): Authority => ({ status: "refused", reason });
    const now = candidate.arrivesAt && standingOf(trust, signer, candidate.arrivesAt);
    if (now?.why) return refuse(now.why);

    const member = trust.members.get(signer);
    const revocation = member?.revocations.find(applies);
    if (revocation) return refuse(`${signer} is revoked (${revocation.reason})`);
    const grant = member?.grants.findLast(({ commit }) => reached(commit));
    if (grant === undefined) return refuse(`${signer} is not a member`);
    if (hasExpired(grant, issuedAt)) {
      return refuse(`the grant of ${signer} expired at ${grant.expiresAt}`);
    }
    const held = (capability: string): boolean =>
      holds(grant.capabilities, capability) && (!now || holds(now.capabilities, capability));
    if (needs.length > 0 && !needs.some(held)) return refuse(`${signer} lacks ${needs[0]}`);
    return { status: "accepted", signer, holds: held };
  }

  const verdicts = candidate.stored.signers.map(judge);
  return verdicts.find(({ status }) => status === "accepted") ?? verdicts[0];
}
