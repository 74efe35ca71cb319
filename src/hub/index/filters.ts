import type { Oid } from "../../git/hash.ts";
import { branchRef } from "../../git/refs/name.ts";
import type { Search, Term } from "./search.ts";

export interface SessionFilter {
  readonly commit?: Oid;
  /** A side object's hash, `sha256:…`. */
  readonly transcript?: string;
  readonly pull?: string;
  readonly task?: string;
  /** A ref that a `session.produced` names, short or in full. */
  readonly branch?: string;
  /** Sessions with at least one decision in this state. */
  readonly decisions?: "open" | "answered";
  /** The author, or a key that resumed it. */
  readonly signer?: string;
}

export interface TaskFilter {
  readonly session?: string;
  readonly pull?: string;
  /** The key that took the last lease, live or not. */
  readonly holder?: string;
  readonly parent?: string;
  /** `open` is `free` and `held` together. `lapsed` is free because a lease ran out. */
  readonly state?: "free" | "held" | "lapsed" | "open" | "closed";
}

export interface PullFilter {
  readonly head?: Oid;
  /** Any head that was ever proposed, or the merge commit. */
  readonly commit?: Oid;
  readonly author?: string;
  readonly state?: "open" | "closed" | "merged";
  readonly base?: string;
}

export function sessionSearch(filter: SessionFilter): Search<"session"> {
  const { commit, transcript, pull, task, decisions, signer } = filter;
  const branch = filter.branch && branchRef(filter.branch);
  const terms = termsOf({ commit, transcript, pull, task, branch, decisions, signer });
  return { kind: "session", terms };
}

export function taskSearch(filter: TaskFilter, now: Date): Search<"task"> {
  const { session, pull, holder, parent, state } = filter;
  const leased = { key: "leased:yes" };
  const free = { key: "state:open", until: now.getTime() };
  const states = {
    free: [free],
    held: [leased, { key: "state:open", after: now.getTime() }],
    lapsed: [leased, free],
    open: [{ key: "state:open" }],
    closed: [{ key: "state:closed" }],
  };
  const terms = [...termsOf({ session, pull, holder, parent }), ...state ? states[state] : []];
  return { kind: "task", terms };
}

/** Ids cannot fall all the way round a loop of parents, so every loop has one of these tasks. */
export const UNDER_NEWER_TASKS: Search<"task"> = {
  kind: "task",
  terms: [{ key: "parentIsNewer:yes" }],
};

export function pullSearch({ head, commit, author, state, base }: PullFilter): Search<"pr"> {
  const terms = termsOf({ head, commit, author, state, base: base && branchRef(base) });
  return { kind: "pr", terms };
}

function termsOf(values: Readonly<Record<string, string | undefined>>): Term[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [{ key: `${name}:${value}` }]
  );
}
