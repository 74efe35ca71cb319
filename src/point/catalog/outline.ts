import { DamagedIndex } from "../../cache/seal.ts";
import { type Oid, short } from "../../git/hash.ts";
import { printable } from "../printable.ts";
import type { PointSummary } from "../read.ts";

/** A Point's place in the graph, and what one line says of it. It is a third of a summary's size. */
export interface Outline {
  readonly id: Oid;
  readonly parents: readonly Oid[];
  readonly kind: string;
  readonly title: string;
  readonly createdAt: string;
  /** The start of the code commit's id, or empty. */
  readonly commit: string;
}

/**
 * Fields between tabs. Ten thousand of these are read much faster than JSON, and like the index's
 * other rows that are read by the thousand, they rely on the file's mark rather than a checksum.
 */
export function formatOutline({ id, manifest }: PointSummary): string {
  const { parents, kind, title, created_at, git } = manifest;
  return [id, parents.join(" "), kind, title, created_at, short(git.commit ?? "")]
    .map((field) => printable(field).replace(/\s/g, " ").toWellFormed()).join("\t");
}

export function parseOutline(row: string): Outline {
  const fields = row.split("\t");
  if (fields.length !== 6) throw new DamagedIndex("a row is not an outline");
  const parents = fields[1];
  return {
    id: fields[0],
    // Nearly every Point has one parent, and splitting is the dearest step here.
    parents: parents.includes(" ") ? parents.split(" ") : parents ? [parents] : [],
    kind: fields[2],
    title: fields[3],
    createdAt: fields[4],
    commit: fields[5],
  };
}
