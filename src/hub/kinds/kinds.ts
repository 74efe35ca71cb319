import type { Log } from "../log/fold.ts";
import { type EventTable, type Tombstone, tombstoneEvents } from "../log/events.ts";
import { parseLogRef } from "../names.ts";
import { type TrustDraft, trustEvents } from "../trust/events.ts";
import type { FoldedPull } from "./pull.ts";
import type { PullDraft, PullEvent } from "./pull_events.ts";
import { pullKind } from "./pull_reducer.ts";
import type { Session, SessionDraft, SessionEvent } from "./session.ts";
import { sessionKind } from "./session_reducer.ts";
import { type FoldedTask, type TaskDraft, type TaskEvent, taskKind } from "./task.ts";

/** Every kind of log under `refs/hub/`. */
export const KINDS = { session: sessionKind, task: taskKind, pr: pullKind } as const;

/** The events that a log may hold: one under `refs/hub/`, or else the trust log. */
export function eventsOf(ref: string): EventTable {
  const name = parseLogRef(ref);
  return name ? { ...KINDS[name.kind].events, ...tombstoneEvents } : trustEvents;
}

/** What each kind of log folds to. */
export interface Logs {
  readonly session: Log<SessionEvent, Session>;
  readonly task: Log<TaskEvent, FoldedTask>;
  readonly pr: Log<PullEvent, FoldedPull>;
}

/** What a writer may add to each kind of log. */
export interface Drafts {
  readonly session: SessionDraft | Tombstone;
  readonly task: TaskDraft | Tombstone;
  readonly pr: PullDraft | Tombstone;
  readonly trust: TrustDraft;
}

/** Any event as a writer gives it, with bare object ids. It gets a new id unless it brings one. */
export type Draft = Drafts[keyof Drafts] & { readonly id?: string };
