import { readSnapshot, snapshotAt, writeSnapshot } from "../../cache/snapshot.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { trustAncestry } from "./fold.ts";
import type { Member, Trust } from "./trust.ts";

/** Raise it when the fold or the form of `Trust` changes. */
const FORM = 1;

interface StoredTrust extends Omit<Trust, "members" | "headTimes" | "ancestry"> {
  readonly members: readonly Member[];
  readonly headTimes: readonly [Oid, number][];
}

/** The trust at this head, if it was the last to be folded here. */
export function recallTrust(repo: Repository, genesis: Oid, head: Oid): Trust | undefined {
  const stored = readSnapshot<StoredTrust>(snapshotAt(repo, "trust", [FORM, genesis, head]));
  return stored && {
    ...stored,
    members: new Map(stored.members.map((member) => [member.fingerprint, member])),
    headTimes: new Map(stored.headTimes),
    ancestry: trustAncestry(genesis, stored.records),
  };
}

export function rememberTrust(repo: Repository, trust: Trust): void {
  const { ancestry: _derived, members, headTimes, ...rest } = trust;
  const stored: StoredTrust = {
    ...rest,
    members: [...members.values()],
    headTimes: [...headTimes],
  };
  writeSnapshot(snapshotAt(repo, "trust", [FORM, trust.genesis, trust.head]), stored);
}
