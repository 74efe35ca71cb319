import { seal, unseal } from "../../cache/seal.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { PointSummary } from "../read.ts";

/** A Point's place in the graph, and what one line says of it. It is a third of a summary's size. */
export interface Outline {
  readonly id: Oid;
  readonly parents: readonly Oid[];
  readonly kind: string;
  readonly title: string;
  readonly createdAt: string;
  /** The start of the code commit's id. */
  readonly commit: string | null;
}

type Stored = [Oid, Oid[], string, string, string, string | null];

export function sealOutline({ id, manifest }: PointSummary): string {
  const { parents, kind, title, created_at, git } = manifest;
  const line = (text: string): string => text.replace(/[\r\n]/g, " ");
  const commit = git.commit && line(short(git.commit));
  return seal([id, parents, line(kind), line(title), line(created_at), commit] satisfies Stored);
}

export function parseOutline(sealed: string): Outline {
  const row = unseal<Stored>(sealed);
  return {
    id: row[0],
    parents: row[1],
    kind: row[2],
    title: row[3],
    createdAt: row[4],
    commit: row[5],
  };
}
