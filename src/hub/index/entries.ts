import type { Logs } from "../kinds/kinds.ts";
import { branchRef } from "../../git/refs/name.ts";
import { briefOf, type PullBrief } from "../kinds/pull.ts";
import type { Decision, Session } from "../kinds/session.ts";
import type { FoldedTask } from "../kinds/task.ts";
import { lessonsOf } from "../memory/lessons.ts";
import type { LogKind } from "../names.ts";

type Kept = "session" | "exists" | "agent" | "author" | "task" | "usage" | "openedAt" | "updatedAt";

/** A session as listings show it. */
export interface SessionSummary extends Pick<Session, Kept> {
  /** The first line of its first prompt, cut short. */
  readonly title: string;
  readonly refs: readonly string[];
  readonly pulls: readonly string[];
  readonly commits: number;
  readonly decisions: { readonly total: number; readonly open: number };
  readonly openDecisions: readonly Decision[];
  readonly closed: boolean;
}

/** What the index keeps of each kind of log, for listings. */
export interface Summaries {
  readonly session: SessionSummary;
  readonly task: FoldedTask;
  readonly pr: PullBrief;
}

/** What one log adds to the index. */
export interface Entry<K extends LogKind = LogKind> {
  readonly summary: Summaries[K];
  /** The `name:value` keys that find the log, each with a time whose meaning is the key's own. */
  readonly keys: ReadonlyMap<string, number>;
  readonly usage: readonly { at: number; signer: string; input: number; output: number }[];
  readonly lessons: readonly string[];
}

const TITLE_LENGTH = 200;

const ENTRIES: { [K in LogKind]: (log: Logs[K]) => Entry<K> } = {
  session: sessionEntry,
  task: taskEntry,
  pr: pullEntry,
};

/** The index entry of a log. Null if none of its records counts, so that no listing shows it. */
export function entryOf<K extends LogKind>(kind: K, log: Logs[K]): Entry<K> | null {
  const counts = log.records.some(({ status }) => status === "accepted");
  return counts ? ENTRIES[kind](log) : null;
}

function keysOf(values: Readonly<Record<string, readonly (string | null)[]>>): Map<string, number> {
  const keys = new Map([["all", 0]]);
  for (const [name, list] of Object.entries(values)) {
    for (const value of list) if (value !== null) keys.set(`${name}:${value}`, 0);
  }
  return keys;
}

/** A `branch` key's time is that of the last `session.produced` that names the branch. */
function sessionEntry({ state, records }: Logs["session"]): Entry<"session"> {
  const keys = keysOf({
    commit: state.commits,
    pull: state.pulls,
    task: [state.task],
    signer: state.participants,
    transcript: state.transcripts.map(({ hash }) => hash),
    decisions: state.decisions.map(({ answer }) => answer === null ? "open" : "answered"),
  });
  const usage = [];
  for (const { status, event, signer, at } of records) {
    if (status !== "accepted") continue;
    if (event?.type !== "session.produced" && event?.type !== "session.closed") continue;
    const time = Date.parse(at!);
    const branches = "refs" in event ? event.refs.map(branchRef) : [];
    for (const branch of branches) keys.set(`branch:${branch}`, time);
    if (event.usage === null) continue;
    const { inputTokens: input, outputTokens: output } = event.usage;
    usage.push({ at: time, signer: signer!, input, output });
  }
  return { summary: summarize(state), keys, usage, lessons: lessonsOf(state) };
}

function summarize(state: Session): SessionSummary {
  const { session, exists, agent, author, task, usage, openedAt, updatedAt, decisions } = state;
  const openDecisions = decisions.filter(({ answer }) => answer === null);
  const [title] = (state.prompts[0]?.prompt ?? "").trim().slice(0, TITLE_LENGTH).split("\n", 1);
  return {
    session,
    exists,
    title: title.toWellFormed(),
    agent,
    author,
    task,
    refs: [...new Set(state.refs)],
    pulls: [...new Set(state.pulls)],
    commits: new Set(state.commits).size,
    decisions: { total: decisions.length, open: openDecisions.length },
    openDecisions,
    usage,
    closed: state.closed !== null,
    openedAt,
    updatedAt,
  };
}

/** The time of the `state:open` key is when the task's lease runs out, if it has one. */
function taskEntry({ state }: Logs["task"]): Entry<"task"> {
  const keys = keysOf({
    parent: [state.parent],
    session: state.sessions,
    pull: [...state.pulls, ...state.closed?.pulls ?? []],
    leased: [state.lease && "yes"],
    holder: [state.lease?.by ?? null],
    parentIsNewer: [state.parent !== null && state.parent >= state.task ? "yes" : null],
  });
  const until = state.lease ? Date.parse(state.lease.expiresAt) : 0;
  if (state.exists) keys.set(state.closed ? "state:closed" : "state:open", until);
  return { summary: state, keys, usage: [], lessons: [] };
}

function pullEntry({ state }: Logs["pr"]): Entry<"pr"> {
  const keys = keysOf({
    state: [state.state],
    base: [state.base],
    head: [state.head],
    author: [state.author],
    commit: [...state.proposals.map(({ head }) => head), state.mergeCommit],
  });
  return { summary: briefOf(state), keys, usage: [], lessons: [] };
}
