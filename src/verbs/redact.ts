import { refusal } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { pickId } from "../hub/ids.ts";
import { isTombstone, type Tombstone } from "../hub/log/events.ts";
import { unqualify } from "../hub/log/fields.ts";
import type { Log } from "../hub/log/fold.ts";
import type { LogRecord } from "../hub/log/judge.ts";
import { type LogKind, parseLogRef } from "../hub/names.ts";
import { finishPurges } from "../policy/purges.ts";
import { append } from "./append.ts";
import { resolveId } from "./lookup.ts";
import type { Workspace } from "./workspace.ts";

export interface RedactOptions {
  /** The start of the event's id, or of its commit's. */
  readonly target: string;
  readonly reason?: string;
}

export interface Redacted {
  readonly id: string;
  /** The id of the event that is gone. */
  readonly target: string;
  /** Its commits: more than one only where records share an id. */
  readonly targetCommits: readonly Oid[];
}

/** Appends a tombstone to a log. The door deletes the event's bytes before this returns. */
export async function redactEvent(
  workspace: Workspace,
  kind: LogKind,
  prefix: string,
  { target, reason }: RedactOptions,
): Promise<Redacted> {
  const id = await resolveId(workspace, kind, prefix);
  // One that was killed may have left its tombstone, and the bytes with it.
  await finishPurges(workspace.hub);
  let tombstones: Tombstone[] = [];
  await append(workspace, kind, id, (log) => {
    const { name, records } = recordsNamed(log!, target);
    if (records.length === 0) throw refusal(`event ${name} is redacted already`);
    tombstones = records.map((record) => ({
      type: "event.redacted",
      target: record.id ?? record.commit,
      targetCommit: record.commit,
      reason: reason ?? null,
    }));
    return tombstones;
  });
  const targetCommits = tombstones.map(({ targetCommit }) => targetCommit);
  return { id, target: tombstones[0].target, targetCommits };
}

/** The event or commit that `target` is the start of, and those of its records that are still here. */
export function recordsNamed(log: Log, target: string): { name: string; records: LogRecord[] } {
  const all = log.records.filter(({ status }) => status !== "join");
  const gone = all.flatMap(({ event, status }) =>
    status === "accepted" && isTombstone(event) ? event.target : []
  );
  const names = [...gone, ...all.flatMap(({ id, commit }) => id ? [id, commit] : commit)];
  const { kind, id } = parseLogRef(log.ref)!;
  const name = pickId(
    names,
    unqualify(target),
    "event",
    `\`waymark ${kind} show ${id}\` lists the ids`,
  );
  const records = all.filter(({ id, commit, status }) =>
    [id, commit].includes(name) && status !== "redacted"
  );
  return { name, records };
}
