import type { Point } from "../read.ts";

/** What Points can be looked up by. */
export type Field =
  /** The code commit of a `commit` Point; the code's head and branch when any Point was saved. */
  | "commit"
  | "head"
  | "branch"
  /** The agent, and its own id for the conversation or that of the signed session. */
  | "agent"
  | "session"
  /** Either half of the session id that was made for a file of plain events. */
  | "file"
  /** The author time, in seconds, and each changed file of a `commit` Point's commit. */
  | "authored"
  | "path"
  /** One of its parents; an id that it had before a redaction. */
  | "parent"
  | "replaces";

export function keyOf(field: Field, value: string | number): string {
  return `${field}:${value}`;
}

/** Every key that finds a Point. */
export function keysOf({ manifest, hubSession, change, replaces }: Point): Set<string> {
  const { git, source, parents } = manifest;
  const values: Record<Field, readonly (string | number | null | undefined)[]> = {
    commit: [git.commit],
    head: [git.head],
    branch: [git.branch],
    agent: [source.agent],
    session: [source.session, hubSession],
    file: /^([0-9a-f]{16})-([0-9a-f]{16})$/.exec(source.session ?? "")?.slice(1) ?? [],
    authored: [change?.authored],
    path: change?.files.map(({ path }) => path) ?? [],
    parent: parents,
    replaces,
  };
  const keys = new Set<string>();
  for (const field of Object.keys(values) as Field[]) {
    for (const value of values[field]) {
      if (value !== null && value !== undefined) keys.add(keyOf(field, value));
    }
  }
  return keys;
}
