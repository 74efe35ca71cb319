import { refusal } from "../errors.ts";
import { subjectOf } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { Visit } from "../git/walk.ts";
import { holds } from "../hub/capabilities.ts";
import type { Hub } from "../hub/hub.ts";
import { openRevocation, standingOf, type Trust } from "../hub/trust/trust.ts";
import { readRules } from "../policy/document.ts";
import { freshnessOf } from "../policy/freshness.ts";
import { type Provenance, provenanceFinder } from "../policy/provenance.ts";
import type { StoredCommit } from "./range.ts";
import {
  checkCommitSignature,
  type CommitSignature,
  type Principal,
  principalOf,
} from "./signature.ts";

/** What `verify` asks of a commit. */
export const CHECKS = ["signature", "provenance"] as const;
export type Check = (typeof CHECKS)[number];

export interface Problem {
  readonly check: Check;
  readonly reason: string;
  readonly hint: string | null;
}

export interface CommitVerdict {
  readonly commit: Oid;
  readonly subject: string;
  readonly ok: boolean;
  readonly signature: CommitSignature["status"];
  readonly signer: Principal | null;
  /** Whether the signer may vouch for code. */
  readonly member: boolean;
  /** `merge` is a merge that adds nothing to its parents, of which nothing is asked. */
  readonly provenance: Provenance["status"];
  readonly session: string | null;
  readonly problems: readonly Problem[];
}

/** Signatures checked at once, so that they fill the cores. */
const BATCH = 64;

const SIGNATURE_FAULTS = {
  unsigned: "it is not signed",
  bad: "its signature does not match it",
  unsupported: "it is not signed with an SSH Ed25519 key",
};

/** The trust log, once it has proved to be the pinned repository's, and recent enough. */
export async function pinnedTrust(hub: Hub, repoId: string): Promise<Trust> {
  const trust = await hub.trust();
  if (trust === null) {
    throw refusal(
      `this clone has no identity to compare with the pinned ${repoId}`,
      `fetch it with \`waymark hub enable --sessions --repo-id ${repoId}\``,
    );
  }
  if (trust.repoId !== repoId) {
    throw refusal(
      `this repository's identity is ${trust.repoId}, not the pinned ${repoId}`,
      "whoever can push may have replaced refs/meta/trust; ask its operator before trusting it",
    );
  }
  const stale = freshnessOf(trust, readRules(hub.repo), hub.context.now())?.reason;
  if (stale) throw refusal(stale, "run `waymark hub sync`, or ask an admin for a `hub checkpoint`");
  return trust;
}

/** A verdict for each commit, in order. Problems of the `skipped` checks are left out. */
export async function verifyCommits(
  hub: Hub,
  trust: Trust,
  commits: readonly StoredCommit[],
  skipped: readonly Check[],
): Promise<CommitVerdict[]> {
  const findProvenance = provenanceFinder(hub);
  const principals = new Map<string, Principal>();
  const named = (key: string): Principal =>
    principals.getOrInsertComputed(key, () => principalOf(trust, key));

  function judge(commit: Visit, signature: CommitSignature, provenance: Provenance): CommitVerdict {
    const unvouched = signatureProblem(trust, commit, signature);
    const found = [
      provenance.status === "merge" ? null : unvouched,
      provenanceProblem(trust, provenance),
    ];
    const problems = found.filter((problem) => problem !== null)
      .filter(({ check }) => !skipped.includes(check));
    return {
      commit: commit.id,
      subject: subjectOf(commit),
      signature: signature.status,
      signer: signature.signer === null ? null : named(signature.signer),
      member: unvouched === null,
      provenance: provenance.status,
      session: provenance.status === "produced" ? provenance.session : null,
      problems,
      ok: problems.length === 0,
    };
  }

  const verdicts: CommitVerdict[] = [];
  for (let start = 0; start < commits.length; start += BATCH) {
    const batch = commits.slice(start, start + BATCH);
    // The signatures are checked on other threads, while this one reads the sessions.
    const [signatures, provenances] = await Promise.all([
      Promise.all(batch.map(({ bytes }) => checkCommitSignature(bytes, hub.repo.hash))),
      Array.fromAsync(batch, (commit) => findProvenance(commit)),
    ]);
    verdicts.push(...batch.map((commit, n) => judge(commit, signatures[n], provenances[n])));
  }
  return verdicts;
}

/** A revocation counts as of now, since a signer chooses the date. An expiry ends only later work. */
function signatureProblem(trust: Trust, commit: Visit, signature: CommitSignature): Problem | null {
  const problem = (reason: string, hint: string): Problem => ({ check: "signature", reason, hint });
  if (signature.status !== "good") {
    return problem(
      SIGNATURE_FAULTS[signature.status],
      "`waymark enable --key FILE` makes git sign with a member's key",
    );
  }
  const { signer } = signature;
  const { why, capabilities } = standingOf(trust, signer, new Date(commit.committer.time * 1000));
  if (why !== null) return problem(why, "sign it with the key of a present member");
  if (holds(capabilities, "source.push") || holds(capabilities, "hub.merge")) return null;
  return problem(`${signer} lacks source.push`, "sign it with a key that may push");
}

/** The fold keeps what a key said before its revocation, so a revoked key could backdate a claim. */
function provenanceProblem(trust: Trust, provenance: Provenance): Problem | null {
  const check = "provenance";
  if (provenance.status === "missing") {
    return { check, reason: provenance.objection.reason, hint: provenance.objection.hint ?? null };
  }
  if (provenance.status === "merge") return null;
  const revocation = openRevocation(trust.members.get(provenance.signer));
  return revocation && {
    check,
    reason: `${provenance.signer}, who recorded it, is revoked (${revocation.reason})`,
    hint:
      `have a present member run \`waymark session produce --session ${provenance.session}\` for it`,
  };
}
