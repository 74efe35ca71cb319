import { readSnapshot, type Snapshot, snapshotAt, writeSnapshot } from "../../cache/snapshot.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { trustAncestry } from "./fold.ts";
import type { Member, Trust, TrustLog, TrustRecords } from "./trust.ts";

/** Raise it when the fold or the form of `Trust` changes. */
const FORM = 2;

/** Which fold of the trust log. */
export type TrustAt = Pick<Trust, "genesis" | "head">;

interface StoredTrust extends Omit<Trust, "members" | "headTimes" | "ancestry"> {
  readonly members: readonly Member[];
  /** Each commit in fold order, its head time, and its parents unless that is the one before it. */
  readonly heads: readonly (readonly [commit: Oid, time: number, parents?: readonly Oid[]])[];
}

/** The trust at this head, if it was the last to be folded here. */
export function recallTrust(repo: Repository, at: TrustAt): Trust | undefined {
  const stored = readSnapshot<StoredTrust>(snapshotOf(repo, "trust", at));
  if (stored === undefined) return undefined;
  const { members, heads, ...rest } = stored;
  const nodes = heads.map((head, n) => ({
    commit: head[0],
    parents: head[2] ?? [heads[n - 1][0]],
  }));
  const headTimes = new Map<Oid, number>();
  heads.forEach((head) => headTimes.set(head[0], head[1]));
  return {
    ...rest,
    members: new Map(members.map((member) => [member.fingerprint, member])),
    headTimes,
    ancestry: trustAncestry(at.genesis, nodes),
  };
}

/** As `recallTrust`, for its records. */
export function recallTrustRecords(repo: Repository, at: TrustAt): TrustRecords | undefined {
  return readSnapshot(snapshotOf(repo, "trust-log", at));
}

export function rememberTrust(repo: Repository, { trust, records }: TrustLog): void {
  const { ancestry: _derived, members, headTimes, ...rest } = trust;
  const heads: StoredTrust["heads"] = records.map(({ commit, parents }, n) => {
    const time = headTimes.get(commit)!;
    return parents.join() === records[n - 1]?.commit ? [commit, time] : [commit, time, parents];
  });
  const stored: StoredTrust = { ...rest, members: [...members.values()], heads };
  writeSnapshot(snapshotOf(repo, "trust", trust), stored);
  writeSnapshot(snapshotOf(repo, "trust-log", trust), records);
}

function snapshotOf(repo: Repository, name: string, { genesis, head }: TrustAt): Snapshot {
  return snapshotAt(repo, name, [FORM, genesis, head]);
}
