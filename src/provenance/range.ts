import { failure, misuse } from "../errors.ts";
import { readCommit } from "../git/commit.ts";
import { type Oid, short } from "../git/hash.ts";
import type { GitObject } from "../git/object.ts";
import type { ObjectReader } from "../git/objects/store.ts";
import type { Repository } from "../git/repository.ts";
import { resolveRevision } from "../git/revision.ts";
import { commitsBetween, type Visit } from "../git/walk.ts";
import { MAX_VERIFIED_COMMITS } from "./limits.ts";

/** A commit, with the bytes that its signature is over. */
export interface StoredCommit extends Visit {
  readonly bytes: Uint8Array;
}

/** The commits of `A..B`, of `COMMIT^!`, or of one revision's whole history, oldest first. */
export function commitsOfRange(repo: Repository, range: string): StoredCommit[] {
  const met = new Map<Oid, GitObject>();
  const objects = { read: (id: Oid) => met.getOrInsertComputed(id, () => repo.objects.read(id)) };
  const commits = walk(repo, objects, range);
  const shallow = repo.shallow();
  const edge = commits.find(({ id }) => shallow.has(id) && readCommit(objects, id).parents[0]);
  if (edge) {
    throw failure(
      `this clone is shallow, and hides what ${range} holds before ${short(edge.id)}`,
      "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`",
    );
  }
  if (commits.length > MAX_VERIFIED_COMMITS) {
    throw failure(`${range} holds over ${MAX_VERIFIED_COMMITS} commits`, "verify it in parts");
  }
  return commits.reverse().map((commit) => ({ ...commit, bytes: objects.read(commit.id).bytes }));
}

function walk(repo: Repository, objects: ObjectReader, range: string): Visit[] {
  if (range.endsWith("^!")) {
    const id = resolveRevision(repo, range.slice(0, -"^!".length));
    return [{ ...readCommit(objects, id), id }];
  }
  const ends = range.split("..");
  if (ends.length > 2 || range.includes("...") || range === "" || range === "..") {
    throw misuse(`${JSON.stringify(range)} is not a range`, "give BASE..HEAD, as in main..HEAD");
  }
  const ids = ends.map((end) => resolveRevision(repo, end || "HEAD"));
  return commitsBetween({ ...repo, objects }, ids.slice(-1), ids.slice(0, -1));
}
