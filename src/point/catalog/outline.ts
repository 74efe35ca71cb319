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

/** Fields between tabs, then their checksum. Ten thousand of these are read much faster than JSON. */
export function sealOutline({ id, manifest }: PointSummary): string {
  const { parents, kind, title, created_at, git } = manifest;
  const row = [id, parents.join(" "), kind, title, created_at, short(git.commit ?? "")]
    .map((field) => printable(field).replace(/\s/g, " ").toWellFormed()).join("\t");
  return `${row}\t${checksum(row)}`;
}

export function parseOutline(sealed: string): Outline {
  const fields = sealed.split("\t");
  if (fields[6] !== checksum(sealed.slice(0, sealed.lastIndexOf("\t")))) {
    throw new DamagedIndex("a row fails its checksum");
  }
  return {
    id: fields[0],
    parents: fields[1].includes(" ") ? fields[1].split(" ") : fields[1] ? [fields[1]] : [],
    kind: fields[2],
    title: fields[3],
    createdAt: fields[4],
    commit: fields[5],
  };
}
