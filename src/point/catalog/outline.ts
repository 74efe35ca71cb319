import { DamagedIndex } from "../../cache/seal.ts";
import { type Oid, short } from "../../git/hash.ts";
import { printable } from "../printable.ts";
import type { PointSummary } from "../read.ts";

/** A Point's place in the graph, and what one line says of it. It is a third of a summary's size. */
export interface Outline {
  readonly id: Oid;
  readonly parents: readonly Oid[];
  /** Its time in `TIME_WIDTH` characters, then its kind and the start of its code commit's id. */
  readonly heading: string;
  readonly title: string;
}

export const TIME_WIDTH = 16;
const KIND_WIDTH = 14;

/**
 * Fields between tabs. Ten thousand of these are read much faster than JSON, and like the index's
 * other rows that are read by the thousand, they rely on the file's mark rather than a checksum.
 */
export function formatOutline({ id, manifest }: PointSummary): string {
  const { parents, kind, title, created_at, git } = manifest;
  const time = `${created_at.slice(0, 10)} ${created_at.slice(11, TIME_WIDTH)}`;
  const what = git.commit ? `${kind} ${short(git.commit)}` : kind;
  const heading = `${field(time).padEnd(TIME_WIDTH)}  ${field(what).padEnd(KIND_WIDTH)}`;
  return [id, parents.join(" "), heading, field(title)].join("\t");
}

export function parseOutline(row: string): Outline {
  const first = row.indexOf("\t");
  const second = row.indexOf("\t", first + 1);
  const third = row.indexOf("\t", second + 1);
  if (second < 0 || third < 0) throw new DamagedIndex("a row is not an outline");
  const parents = row.slice(first + 1, second);
  return {
    id: row.slice(0, first),
    // Nearly every Point has one parent, and splitting is the dearest step here.
    parents: parents.length === first ? [parents] : parents ? parents.split(" ") : [],
    heading: row.slice(second + 1, third),
    title: row.slice(third + 1),
  };
}

function field(text: string): string {
  return printable(text).replace(/\s/g, " ").toWellFormed();
}
