import { failure } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { once } from "../../once.ts";
import { logRef } from "../names.ts";
import { authorize, raiseFloor } from "../trust/authority.ts";
import type { Trust } from "../trust/trust.ts";
import { type AnyEvent, isTombstone, type Tombstone } from "./events.ts";
import { type History, tombstoneWitness } from "./history.ts";
import {
  type Arrival,
  type Candidate,
  type Judge,
  judgeHistory,
  type LogRecord,
  refused,
  type Verdict,
} from "./judge.ts";
import type { Founding, Kind } from "./kind.ts";

/** What every session, task and pull request says about its own log. */
export interface LogFacts {
  readonly tip: Oid;
  /** The signer of the log's root; null if that is void, or the log is contested. */
  readonly author: string | null;
  /** The log has two valid roots. */
  readonly contested: boolean;
  readonly openedAt: string | null;
  readonly updatedAt: string | null;
  readonly redacted: readonly Oid[];
  readonly unreadable: readonly Oid[];
  readonly rejected: readonly { readonly commit: Oid; readonly reason: string }[];
  /** Event ids that two accepted records share. */
  readonly conflicts: readonly string[];
}

/** A folded session, task or pull request. */
export interface Log<Event = AnyEvent, State = unknown> {
  readonly ref: string;
  readonly state: State & LogFacts;
  /** Every commit, in fold order. */
  readonly records: readonly LogRecord<Event | Tombstone>[];
}

/** Everything that a fold depends on. */
export interface FoldInput<Event> {
  readonly id: string;
  readonly history: History<Event | Tombstone>;
  readonly trust: Trust;
  readonly arrival: Arrival | null;
}

/** Turns a history into state. Fails only if a payload is missing and no tombstone names it. */
export function foldLog<Event extends AnyEvent, State>(
  kind: Kind<Event, State>,
  input: FoldInput<Event>,
): Log<Event, State> {
  const ref = logRef(kind.name, input.id);
  const blobs = new Map(input.history.records.map(({ commit, blob }) => [commit, blob]));

  // A replica that has deleted a payload must fold as one that still has it. So the fold starts
  // again, without the redacted payloads, until it finds no more of them.
  const redacted = new Set<Oid | null>();
  while (true) {
    const { state, records } = foldWithout(redacted, kind, input);
    const before = redacted.size;
    const named = new Set<Oid | null | undefined>();
    for (const { event, status } of records) {
      if (!isTombstone(event)) continue;
      named.add(blobs.get(event.targetCommit));
      if (status === "accepted") redacted.add(blobs.get(event.targetCommit)!);
    }
    if (redacted.size > before) continue;

    const lost = input.history.records.find(({ missing, blob }) => missing && !named.has(blob));
    if (lost === undefined) return { ref, state, records };
    throw failure(
      `${ref} is corrupt: the payload of ${lost.commit} is missing, and no tombstone names it`,
      "restore it from another replica with `waymark hub sync`",
    );
  }
}

/** One pass of the fold, in which the payloads with these blobs are taken as redacted. */
export function foldWithout<Event extends AnyEvent, State>(
  redacted: ReadonlySet<Oid | null>,
  kind: Kind<Event, State>,
  input: FoldInput<Event>,
): Omit<Log<Event, State>, "ref"> {
  const { id, history, trust, arrival } = input;
  const { ancestry } = history;
  const shared = { repoId: trust.repoId, name: { kind: kind.name, id }, arrival, redacted };
  const founding = foundingOf(kind, input, shared);
  const reducer = kind.reducer(founding);
  /** For each commit, the newest trust heads that it or an accepted ancestor names. */
  const floors = new Map<Oid, readonly Oid[]>();
  const floorAbove = (parents: readonly Oid[]): readonly Oid[] =>
    parents.length === 1
      ? floors.get(parents[0]) ?? []
      : raiseFloor(trust, [], parents.flatMap((parent) => floors.get(parent) ?? []));
  /** The redacted records so far. */
  const gone: LogRecord[] = [];
  const hasSeenTombstone = once(() => tombstoneWitness(history));

  function decide(candidate: Candidate<Event | Tombstone>): Verdict {
    const { stored: { commit, parents }, envelope, event } = candidate;
    const floor = floorAbove(parents);
    if (isTombstone(event)) return decideTombstone(candidate, event, floor, input);

    const isRoot = !parents.some(ancestry.has);
    if (isRoot && event.type !== kind.opening) {
      return refused(`a log begins with ${kind.opening}`);
    }
    const authority = authorize(trust, candidate, floor, kind.needs(event));
    if (authority.status !== "accepted") return authority;
    const { signer, holds } = authority;
    const reason = reducer.apply({
      event,
      id: envelope.id,
      commit,
      at: envelope.issuedAt,
      signer,
      isRoot,
      isLegacy: envelope.parents === undefined && candidate.arrivesAt === null,
      holds,
      follows: (earlier) => ancestry.reaches(commit, earlier),
      // A writer who knows of the redaction has no excuse, but only the door may say so.
      leansOnRedacted: () =>
        gone.some((record) =>
          record.signer === signer &&
          (candidate.arrivesAt === null || !hasSeenTombstone()(commit, record.commit))
        ),
    });
    return reason ? refused(reason) : { status: "accepted", signer };
  }

  function passed(record: LogRecord): void {
    const { commit, parents, status, trustHead } = record;
    const named = status === "accepted" && trustHead !== null ? [trustHead] : [];
    floors.set(commit, raiseFloor(trust, floorAbove(parents), named));
    if (status === "redacted") gone.push(record);
  }

  const records = judgeHistory<Event | Tombstone>(history, { ...shared, decide, passed });
  return { state: { ...reducer.finish(), ...factsOf(records, founding) }, records };
}

function decideTombstone(
  candidate: Candidate<unknown>,
  event: Tombstone,
  floor: readonly Oid[],
  { history, trust }: FoldInput<AnyEvent>,
): Verdict {
  const { stored, envelope } = candidate;
  if (envelope.trustHead === null) return refused("a tombstone must declare a trust head");
  const target = history.byCommit.get(event.targetCommit);
  if (!target?.blob || !history.ancestry.reaches(stored.commit, target.commit)) {
    return refused("its target is not an earlier event of this log");
  }
  if (isTombstone(target.content?.event)) {
    return refused("a tombstone cannot be redacted");
  }
  // Redacting a record can lower the floor, so the right must not rest on the floor alone.
  const verdicts = [floor, []].map((heads) =>
    authorize(trust, candidate, heads, ["hub.redact"], { permanent: true })
  );
  const verdict = verdicts.find(({ status }) => status !== "accepted") ?? verdicts[0];
  return verdict.status === "accepted" ? { status: "accepted", signer: verdict.signer } : verdict;
}

/** Judges the roots on their own, since who the author is bears on every other record. */
function foundingOf<Event extends AnyEvent>(
  kind: Kind<Event, unknown>,
  { id, history, trust }: FoldInput<Event>,
  shared: Omit<Judge<Event>, "decide" | "passed">,
): Founding {
  const roots = history.records.filter(({ parents }) => !parents.some(history.ancestry.has));
  const founders = judgeHistory({ ...history, records: roots }, {
    ...shared,
    decide: (candidate) =>
      !isTombstone(candidate.event) && candidate.event.type === kind.opening
        ? authorize(trust, candidate, [], kind.needs(candidate.event))
        : refused("it opens nothing"),
  }).flatMap(({ status, signer }) =>
    signer !== null && (status === "accepted" || status === "redacted") ? [signer] : []
  );
  return { id, author: founders.length === 1 ? founders[0] : null, founders };
}

function factsOf(records: readonly LogRecord[], { author, founders }: Founding): LogFacts {
  const commitsThatAre = (wanted: string): Oid[] =>
    records.filter(({ status }) => status === wanted).map(({ commit }) => commit);
  const accepted = records.filter(({ status }) => status === "accepted");
  return {
    tip: records.at(-1)!.commit,
    author,
    contested: founders.length > 1,
    openedAt: accepted.at(0)?.at ?? null,
    updatedAt: accepted.at(-1)?.at ?? null,
    redacted: commitsThatAre("redacted"),
    unreadable: commitsThatAre("unreadable"),
    rejected: records
      .filter(({ status }) => status === "refused" || status === "waiting")
      .map(({ commit, reason }) => ({ commit, reason: reason! })),
    conflicts: [...new Set(accepted.filter(({ conflict }) => conflict).map(({ id }) => id!))],
  };
}
