import { foreseen } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { Inspector, toleranceOf } from "../../git/objects/check/inspector.ts";
import { findReachable, rootsOf } from "../../git/reach/reachable.ts";
import { type Repository, withoutFetching } from "../../git/repository.ts";
import { verifyObjects } from "../../git/upkeep/verify.ts";
import { walkCommits } from "../../git/walk.ts";
import type { Hub } from "../../hub/hub.ts";
import type { LogRecord } from "../../hub/log/judge.ts";
import { HUB_PREFIX, TRUST_REF } from "../../hub/names.ts";
import { redactionsOf } from "../../hub/redactions.ts";
import { pointFault } from "../../point/read.ts";
import { parsePointRef, POINT_REFS } from "../../point/refs.ts";

/** Something found, and the object, file or ref that it is about. */
export interface Finding {
  readonly subject: string;
  readonly message: string;
}

export interface FsckResult {
  readonly ok: boolean;
  /** How many were checked. */
  readonly objects: number;
  readonly logs: number;
  readonly points: number;
  /** Damage. */
  readonly problems: readonly Finding[];
  /** What is no damage but worth knowing, such as a record that the fold sets aside. */
  readonly notes: readonly Finding[];
}

/** What the checks have found so far. */
class Findings {
  readonly problems: Finding[] = [];
  readonly notes: Finding[] = [];

  readonly problem = (subject: string, message: string): void => {
    this.problems.push({ subject, message });
  };

  /** Runs a check. Damage that stops it is one more problem. */
  async attempt<T>(subject: string, check: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      this.problem(subject, foreseen(error).message);
    }
  }
}

/** Checks every object, that no history has a hole, every log and every Point. Changes nothing. */
export async function fsck(hub: Hub): Promise<FsckResult> {
  using repo = withoutFetching(hub.repo);
  const found = new Findings();
  const redacted = new Set<Oid>();
  const seen = new Inspector(repo.hash, toleranceOf(repo.config));

  const objects = await found.attempt("objects", () => verifyObjects(repo, seen, found.problem));
  const logs = await found.attempt("logs", () => checkLogs(hub, found, redacted));
  if (!hub.repo.database.isPartial()) {
    await found.attempt("refs", () => checkHistory(repo, found, seen, redacted));
  }
  const points = await found.attempt("Points", () => checkPoints(hub.repo, found));
  const { problems, notes } = found;
  const counts = { objects: objects ?? 0, logs: logs ?? 0, points: points ?? 0 };
  return { ok: problems.length === 0, ...counts, problems, notes };
}

async function checkHistory(
  repo: Repository,
  found: Findings,
  seen: Inspector,
  redacted: Set<Oid>,
): Promise<void> {
  for (const { name, id } of repo.refs.list("refs/heads/")) {
    const type = seen.typeOf(id) ?? "commit";
    if (type !== "commit") found.problem(name, `it points to a ${type}, not a commit`);
  }
  // If sound objects name only each other, no walk can find a hole.
  const isClosed = found.problems.length === 0 &&
    rootsOf(repo).every(({ id }) => seen.typeOf(id)) &&
    seen.absent().every(({ id, type }) => type === "blob" && redacted.has(id));
  if (isClosed) return;
  const { selection, broken } = await findReachable(repo);
  for (const { name, why } of broken) found.problem(name, why);
  for (const { id, type } of selection.having("chosen")) {
    if (type !== "blob" || redacted.has(id) || repo.objects.has(id)) continue;
    found.problem(id, "this blob is missing, and no tombstone names it");
  }
}

/** Folds every log, and adds to `redacted` the payloads that tombstones account for. */
async function checkLogs(hub: Hub, found: Findings, redacted: Set<Oid>): Promise<number> {
  const { repo } = hub;
  const noteSetAside = (ref: string, records: readonly LogRecord[]): void => {
    for (const { commit, status, reason } of records) {
      if (status === "accepted" || status === "join" || status === "redacted") continue;
      found.notes.push({ subject: ref, message: `${commit} is ${status}: ${reason}` });
    }
  };

  if (await hub.trust() === null) return 0;
  noteSetAside(TRUST_REF, (await hub.trustLog()).records);
  const refs = repo.refs.list(HUB_PREFIX);
  for (const { name } of refs) {
    const log = await found.attempt(name, () => hub.log(name));
    if (log === null) found.notes.push({ subject: name, message: "it is no known kind of log" });
    if (!log) continue;
    noteSetAside(name, log.records);
    for (const { commit, blob } of redactionsOf(repo.objects, log)) {
      redacted.add(blob);
      if (!repo.objects.has(blob)) continue;
      const why = "`waymark gc` erases it, unless source history has the same bytes";
      found.notes.push({
        subject: name,
        message: `the redacted payload of ${commit} is here: ${why}`,
      });
    }
  }
  return 1 + refs.length;
}

function checkPoints(repo: Repository, found: Findings): number {
  const refs = repo.refs.list(POINT_REFS);
  for (const { name, id } of refs) {
    const ref = parsePointRef(name);
    if (ref?.kind === "node" && ref.id !== id) {
      found.problem(name, `it points to another Point, ${id}`);
    }
  }
  let count = 0;
  for (const { id } of walkCommits(repo, refs.map(({ id }) => id))) {
    const fault = pointFault(repo, id);
    if (fault) found.problem(id, fault);
    count++;
  }
  return count;
}
