import { failure, foreseen } from "../errors.ts";
import { type Commit, readCommit } from "../git/commit.ts";
import { type Oid, short } from "../git/hash.ts";
import { readTyped } from "../git/objects/store.ts";
import type { Repository } from "../git/repository.ts";
import { FILE_MODE, readTree } from "../git/tree.ts";
import { parseJson } from "../json.ts";
import { MAX_MANIFEST_BYTES, MAX_SESSION_BYTES } from "./limits.ts";
import { type Manifest, manifestSchema } from "./manifest.ts";
import { parseTrailers, type Trailers } from "./trailers.ts";

export const MANIFEST_FILE = "manifest.json";

/** The file that holds the conversation, in each version of the format. */
export const SESSION_FILES = { 1: "session.md", 2: "session.jsonl" } as const;

const DAMAGE_HINT = "fetch a sound copy, or delete the refs that lead to it";

/** A Point, less its conversation. */
export interface PointSummary {
  readonly id: Oid;
  readonly manifest: Manifest;
  /** The blob that holds the conversation. */
  readonly session: Oid;
}

/** A Point with what its commit message says. */
export type DescribedPoint = PointSummary & Trailers;

/** A Point with the commit that it is. */
export interface Point extends DescribedPoint {
  readonly commit: Commit;
}

type Objects = Pick<Repository, "objects">;

/** Reads a Point, and throws if the commit is not one or its two lists of parents differ. */
export function readPoint({ objects }: Objects, id: Oid): Point {
  const commit = readCommit(objects, id);
  const entries = readTree(objects, commit.tree);
  const fileNamed = (name: string, limit: number): Oid => {
    const entry = entries.find((entry) => entry.name === name && entry.mode === FILE_MODE);
    if (!entry) throw failure(`${short(id)} is not a Point: it has no ${name}`, DAMAGE_HINT);
    if ((objects.header(entry.id)?.size ?? 0) <= limit) return entry.id;
    throw failure(`${name} of Point ${short(id)} is over ${limit} bytes`, DAMAGE_HINT);
  };

  const manifest = parseJson(
    manifestSchema(),
    readTyped(objects, fileNamed(MANIFEST_FILE, MAX_MANIFEST_BYTES), "blob"),
    `${MANIFEST_FILE} of Point ${short(id)}`,
    "if a newer Waymark wrote it, upgrade",
  );
  if (manifest.parents.join() !== commit.parents.join()) {
    throw failure(
      `Point ${short(id)} is corrupt: the parents in its manifest do not match its git parents`,
      DAMAGE_HINT,
    );
  }
  const session = fileNamed(SESSION_FILES[manifest.version], MAX_SESSION_BYTES);
  return { id, manifest, session, commit, ...parseTrailers(commit.message) };
}

/** Why a commit may not sit on a Point ref: it must be a Point, and hold nothing else. */
export function pointFault(repo: Objects, id: Oid): string | undefined {
  try {
    const { commit } = readPoint(repo, id);
    if (readTree(repo.objects, commit.tree).length === 2) return undefined;
    return `Point ${short(id)} holds more than its manifest and its session`;
  } catch (error) {
    return foreseen(error).message;
  }
}
