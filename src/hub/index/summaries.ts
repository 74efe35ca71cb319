import { parseRow } from "../../cache/seal.ts";
import type { LogKind } from "../names.ts";
import type { Summaries } from "./entries.ts";

const NONE: readonly never[] = Object.freeze([]);

/**
 * The values that most logs of a kind have, in the order of their fields. A row leaves them out,
 * which halves what a listing of thousands has to read.
 */
const USUAL: { readonly [K in LogKind]: Partial<Summaries[K]> } = {
  session: {},
  task: {
    task: "",
    exists: true,
    title: "",
    description: "",
    refs: NONE,
    pulls: NONE,
    parent: null,
    lease: null,
    closed: null,
    sessions: NONE,
    tip: "",
    author: null,
    contested: false,
    openedAt: null,
    updatedAt: null,
    redacted: NONE,
    unreadable: NONE,
    rejected: NONE,
    conflicts: NONE,
  },
  pr: {
    id: "",
    title: "",
    state: "open",
    base: "refs/heads/main",
    head: null,
    author: null,
    openers: NONE,
    mergeCommit: null,
    tip: "",
    updatedAt: null,
    reviews: NONE,
    threads: NONE,
    checks: NONE,
  },
};

export function formatSummary<K extends LogKind>(kind: K, summary: Summaries[K]): string {
  const usual: Readonly<Record<string, unknown>> = USUAL[kind];
  const unusual = Object.entries(summary).filter(([field, value]) =>
    usual[field] === NONE ? value.length > 0 : usual[field] !== value
  );
  return JSON.stringify(Object.fromEntries(unusual));
}

/** Any number of formatted summaries, with commas between them. */
export function parseSummaries<K extends LogKind>(kind: K, json: string | null): Summaries[K][] {
  return parseRow<Summaries[K][]>(`[${json ?? ""}]`).map((row) => ({ ...USUAL[kind], ...row }));
}
