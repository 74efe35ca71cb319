import { failure, misuse } from "../errors.ts";
import { readCommit } from "../git/commit.ts";
import { short } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { resolveRevision } from "../git/revision.ts";
import { commitsBetween, type Visit } from "../git/walk.ts";
import { MAX_VERIFIED_COMMITS } from "./limits.ts";

/** The commits of `A..B`, of `COMMIT^!`, or of one revision's whole history, oldest first. */
export function commitsOfRange(repo: Repository, range: string): Visit[] {
  const commits = walk(repo, range);
  const shallow = repo.shallow();
  const edge = commits.find(({ id }) => shallow.has(id) && readCommit(repo.objects, id).parents[0]);
  if (edge) {
    throw failure(
      `this clone is shallow, and hides what ${range} holds before ${short(edge.id)}`,
      "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`",
    );
  }
  if (commits.length > MAX_VERIFIED_COMMITS) {
    throw failure(`${range} holds over ${MAX_VERIFIED_COMMITS} commits`, "verify it in parts");
  }
  return commits.reverse();
}

function walk(repo: Repository, range: string): Visit[] {
  if (range.endsWith("^!")) {
    const id = resolveRevision(repo, range.slice(0, -"^!".length));
    return [{ ...readCommit(repo.objects, id), id }];
  }
  const ends = range.split("..");
  if (ends.length > 2 || range.includes("...") || range === "" || range === "..") {
    throw misuse(`${JSON.stringify(range)} is not a range`, "give BASE..HEAD, as in main..HEAD");
  }
  const ids = ends.map((end) => resolveRevision(repo, end || "HEAD"));
  return commitsBetween(repo, ids.slice(-1), ids.slice(0, -1));
}
