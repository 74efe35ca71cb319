import * as z from "zod/mini";
import type { DraftOf, EventOf } from "../log/events.ts";
import { optionalText, prose, text, texts, time } from "../log/fields.ts";
import type { LogFacts } from "../log/fold.ts";
import type { Founding, Kind, Reducer, Step } from "../log/kind.ts";

/** How a task or a session ended. */
export const OUTCOMES = ["completed", "abandoned", "superseded"] as const;
export type Outcome = typeof OUTCOMES[number];

const events = {
  "task.opened": () => ({
    title: text(),
    description: prose(),
    refs: texts(),
    pulls: texts(),
    parent: optionalText(),
  }),
  "task.claimed": () => ({ expiresAt: time() }),
  "task.released": () => ({}),
  "task.closed": () => ({ outcome: z.enum(OUTCOMES), pulls: texts(), sessions: texts() }),
  "task.reopened": () => ({}),
  /** An empty parent detaches the task. */
  "task.reparented": () => ({ parent: text() }),
};

export type TaskEvent = EventOf<typeof events>;
export type TaskDraft = DraftOf<typeof events>;

/** A lease on a task. */
export interface Claim {
  readonly by: string;
  readonly expiresAt: string;
}

interface TaskState {
  task: string;
  /** Its opening counts. */
  exists: boolean;
  title: string;
  description: string;
  refs: readonly string[];
  pulls: readonly string[];
  parent: string | null;
  /** The last lease that was taken and not given back, whether or not it has run out. */
  lease: Claim | null;
  closed: { outcome: Outcome; pulls: readonly string[] } | null;
  sessions: readonly string[];
}

/** A task as its log alone says it: with no clock, and no other task in view. */
export type FoldedTask = Readonly<TaskState> & LogFacts;

/** A task at one moment. */
export interface Task extends FoldedTask {
  /** Opened, not closed and not held. */
  readonly available: boolean;
  /** The lease, while it is live. */
  readonly claim: Claim | null;
  /** The commits of `rejected`, under the name that git+ gives them. */
  readonly ignored: readonly string[];
}

/** Work that needs doing, and who is on it. */
export const taskKind: Kind<TaskEvent, TaskState> = {
  name: "task",
  events,
  opening: "task.opened",
  needs: () => ["hub.task"],
  reducer,
};

/** The task as it stands at that time. */
export function taskAt(task: FoldedTask, now: Date): Task {
  const claim = isLive(task.lease, now.getTime()) ? task.lease : null;
  const available = task.exists && task.closed === null && claim === null;
  return { ...task, available, claim, ignored: task.rejected.map(({ commit }) => commit) };
}

function isLive(lease: Claim | null, time: number): lease is Claim {
  return lease !== null && Date.parse(lease.expiresAt) > time;
}

function reducer({ id, author }: Founding): Reducer<TaskEvent, TaskState> {
  const task: TaskState = {
    task: id,
    exists: false,
    title: "",
    description: "",
    refs: [],
    pulls: [],
    parent: null,
    lease: null,
    closed: null,
    sessions: [],
  };

  function apply({ event, signer, at, isRoot, holds }: Step<TaskEvent>): string | void {
    const isOwner = signer === author || holds("repo.admin");
    switch (event.type) {
      case "task.opened": {
        if (!isRoot || task.exists) return "the task was opened already";
        const { title, description, refs, pulls, parent } = event;
        Object.assign(task, { exists: true, title, description, refs, pulls });
        task.parent = parent || null;
        return;
      }
      case "task.claimed":
        if (task.closed) return "the task is closed";
        // The claim's own date stands in for the clock, so a lost claim stays lost.
        if (isLive(task.lease, Date.parse(at)) && task.lease.by !== signer) {
          return `the task is held by ${task.lease.by} until ${task.lease.expiresAt}`;
        }
        task.lease = { by: signer, expiresAt: event.expiresAt };
        return;
      case "task.released":
        if (task.lease?.by !== signer) return "only the holder of a task can release it";
        task.lease = null;
        return;
      case "task.closed":
        if (!isOwner) return "only its opener or a repo.admin can close a task";
        if (task.closed) return "the task is closed already";
        task.closed = { outcome: event.outcome, pulls: event.pulls };
        task.sessions = event.sessions;
        task.lease = null;
        return;
      case "task.reopened":
        if (!isOwner) return "only its opener or a repo.admin can reopen a task";
        if (!task.closed) return "the task is not closed";
        task.closed = null;
        return;
      case "task.reparented":
        if (event.parent === id) return "a task cannot belong to itself";
        task.parent = event.parent || null;
        return;
    }
  }
  return { apply, finish: () => task };
}
