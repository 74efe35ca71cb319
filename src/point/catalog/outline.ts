import { checksum, DamagedIndex } from "../../cache/seal.ts";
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

/** A checksum, then fields, between tabs. Ten thousand of these are read much faster than JSON. */
export function sealOutline({ id, manifest }: PointSummary): string {
  const { parents, kind, title, created_at, git } = manifest;
  const row = [id, parents.join(" "), kind, title, created_at, short(git.commit ?? "")]
    .map((field) => printable(field).replace(/\s/g, " ").toWellFormed()).join("\t");
  return `${checksum(row)}\t${row}`;
}

export function parseOutline(sealed: string): Outline {
  const fields = sealed.split("\t");
  if (fields.length !== 7 || Number(fields[0]) !== checksum(sealed, fields[0].length + 1)) {
    throw new DamagedIndex("a row fails its checksum");
  }
  const parents = fields[2];
  return {
    id: fields[1],
    // Nearly every Point has one parent, and splitting is the dearest step here.
    parents: parents.includes(" ") ? parents.split(" ") : parents ? [parents] : [],
    kind: fields[3],
    title: fields[4],
    createdAt: fields[5],
    commit: fields[6],
  };
}
