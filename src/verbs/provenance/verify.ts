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
import { pinnedIdentity } from "../../sync/known_repos.ts";
import { urlOf } from "../../sync/link.ts";
import { enabledRemotes } from "../../sync/settings.ts";
import { remoteNamed } from "../../transport/remote.ts";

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
  const expected = repoId?.trim() ?? pinOfRemote(hub);
  if (!isFingerprint(expected)) {
    throw misuse(`${JSON.stringify(expected)} is not a RepoID`, "`waymark hub whoami` shows it");
  }
  const trust = await pinnedTrust(hub, expected);
  const commits = await verifyCommits(hub, trust, commitsOfRange(hub.repo, range), skip);
  const ok = commits.every((verdict) => verdict.ok);
  return { range, repo: trust.repoId, trustHead: trust.head, ok, skipped: skip, commits };
}

/** The pin is kept outside the repository, where nobody who can push can change it. */
function pinOfRemote({ repo, context }: Hub): string {
  for (const name of enabledRemotes(repo)) {
    const url = urlOf(repo, remoteNamed(repo.config, name));
    const pinned = pinnedIdentity(context, url);
    if (pinned) return pinned;
  }
  throw misuse(
    "no RepoID is pinned, and a repository cannot vouch for itself",
    "pass --repo-id or set WAYMARK_REPO_ID; `waymark hub whoami` shows it in a clone that you trust",
  );
}
