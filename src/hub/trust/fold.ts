import { failure } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { History } from "../log/history.ts";
import { type Arrival, judgeHistory } from "../log/judge.ts";
import { type Ancestry, ancestryOf, type Node } from "../log/order.ts";
import { TRUST_REF } from "../names.ts";
import type { TrustEvent } from "./events.ts";
import type { Genesis } from "./genesis.ts";
import { applyEntry, type Membership } from "./reducer.ts";
import { openRevocation, type Trust, type TrustLog } from "./trust.ts";

/** The trust log on its way through the door, with the trust that holds until it has passed. */
export interface TrustArrival extends Arrival {
  readonly before: Trust | null;
}

/** Folds the trust log: each entry is judged against the state before it. */
export function foldTrust(
  genesis: Genesis,
  history: History<TrustEvent>,
  arrival: TrustArrival | null = null,
): TrustLog {
  const lost = history.records.find(({ missing }) => missing);
  if (lost) {
    throw failure(
      `${TRUST_REF} is corrupt: the payload of ${lost.commit} is missing`,
      "restore it from another replica with `waymark hub sync`",
    );
  }
  const { reaches } = history.ancestry;

  // A revoked key can still sign on a branch that forks from before its revocation, and grind that
  // branch to the front of the order. The door bars every revoked key from doing so.
  const barredByDoor = (signer: string, commit: Oid): boolean =>
    !!arrival?.from && !reaches(arrival.from, commit) && !reaches(commit, arrival.from) &&
    openRevocation(arrival.before?.members.get(signer)) !== null;
  const log = foldBarring(barredByDoor, genesis, history, arrival);
  if (!history.records.some(({ parents }) => parents.length > 1)) return log;

  // Where there is no door, the fold bars a key from the moment that it is marked compromised.
  const barred = (signer: string, commit: Oid): boolean =>
    barredByDoor(signer, commit) ||
    (log.trust.members.get(signer)?.revocations ?? []).some(({ reason, commits }) =>
      reason === "compromised" &&
      commits.every((revocation) => !reaches(revocation, commit) && !reaches(commit, revocation))
    );
  return foldBarring(barred, genesis, history, arrival);
}

/** The ancestry of the trust heads, of which the genesis is the first. */
export function trustAncestry(genesis: Oid, records: readonly Node[]): Ancestry {
  return ancestryOf([{ commit: genesis, parents: [] }, ...records]);
}

function foldBarring(
  barred: (signer: string, commit: Oid) => boolean,
  { commit: genesis, repoId, roots, threshold }: Genesis,
  history: History<TrustEvent>,
  arrival: Arrival | null,
): TrustLog {
  const state: Membership = { roots, threshold, members: new Map(), checkpoints: [] };
  const headTimes = new Map<Oid, number>();
  let epoch = genesis;
  let changedAt: string | null = null;

  const records = judgeHistory(history, {
    repoId,
    name: null,
    arrival,
    decide: (entry) => applyEntry(state, entry, (signer) => barred(signer, entry.stored.commit)),
    passed({ commit, parents, status, at, event }) {
      const accepted = status === "accepted";
      const earlier = parents.map((parent) => headTimes.get(parent) ?? 0);
      headTimes.set(commit, Math.max(accepted ? Date.parse(at!) : 0, ...earlier));
      if (accepted && event?.type !== "trust.checkpoint") changedAt = at;
      const compromise = event?.type === "trust.revoke" && event.reason === "compromised";
      if (parents.length > 1 || (accepted && compromise)) epoch = commit;
    },
  });
  const ancestry = trustAncestry(genesis, records);
  const head = records.at(-1)?.commit ?? genesis;
  state.checkpoints.sort((a, b) => a - b);
  const trust = { ...state, repoId, genesis, head, changedAt, ancestry, headTimes, epoch };
  return { trust, records };
}
