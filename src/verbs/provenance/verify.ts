import { misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Hub } from "../../hub/hub.ts";
import { commitsOfRange } from "../../provenance/range.ts";
import {
  type Check,
  type CommitVerdict,
  pinnedTrust,
  verifyCommits,
} from "../../provenance/verify.ts";
import { isFingerprint } from "../../ssh/public_key.ts";

export interface VerifyOptions {
  readonly range: string;
  /** The identity that the caller expects; by default the one pinned for this clone's remote. */
  readonly repoId?: string;
  readonly skip?: readonly Check[];
}

export interface Verification {
  readonly range: string;
  readonly repo: string;
  /** The tip of the trust log that the commits were judged by. */
  readonly trustHead: Oid;
  readonly ok: boolean;
  readonly skipped: readonly Check[];
  /** Oldest first. */
  readonly commits: readonly CommitVerdict[];
}

/** Checks each commit of a range for a member's signature and for provenance. */
export async function verify(
  { hub }: { readonly hub: Hub },
  { range, repoId, skip = [] }: VerifyOptions,
): Promise<Verification> {
  const expected = repoId?.trim() ?? (await import("./pin.ts")).pinOfRemote(hub);
  if (!isFingerprint(expected)) {
    throw misuse(`${JSON.stringify(expected)} is not a RepoID`, "`waymark hub whoami` shows it");
  }
  const trust = await pinnedTrust(hub, expected);
  const commits = await verifyCommits(hub, trust, commitsOfRange(hub.repo, range), skip);
  const ok = commits.every((verdict) => verdict.ok);
  return { range, repo: trust.repoId, trustHead: trust.head, ok, skipped: skip, commits };
}
