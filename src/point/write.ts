import { encode } from "../bytes.ts";
import { failure, misuse } from "../errors.ts";
import { type Commit, writeCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import { type Identity, userIdentity } from "../git/identity.ts";
import type { Repository } from "../git/repository.ts";
import { runGit } from "../git/stock.ts";
import { FILE_MODE, writeTree } from "../git/tree.ts";
import { formatJson } from "../json.ts";
import { MAX_POINT_PARENTS } from "./limits.ts";
import { MANIFEST_FILE, type Point, SESSION_FILES } from "./read.ts";
import { formatMessage } from "./trailers.ts";

/** A Point that has no id yet. Its conversation is already a blob. */
export type PointDraft = Omit<Point, "id" | "commit">;

/**
 * Writes a Point's objects, and moves no ref. Unless it is signed, the same draft and author give
 * the same id in every clone.
 */
export function writePoint(repo: Repository, draft: PointDraft, author: Identity): Point {
  const { manifest, session } = draft;
  if (manifest.parents.length > MAX_POINT_PARENTS) {
    throw misuse(`a Point may have at most ${MAX_POINT_PARENTS} parents`, "merge them in steps");
  }
  const manifestBlob = repo.objects.write("blob", encode(formatJson(manifest)));
  const tree = writeTree(repo.objects, [
    { mode: FILE_MODE, name: MANIFEST_FILE, id: manifestBlob },
    { mode: FILE_MODE, name: SESSION_FILES[manifest.version], id: session },
  ]);
  const message = formatMessage(manifest.title, draft);
  const commit = { tree, parents: manifest.parents, author, committer: author, message };
  const signs = repo.config.boolean("commit.gpgsign");
  const id = signs ? writeSigned(repo, commit) : writeCommit(repo.objects, commit);
  return { ...draft, id, commit };
}

/** The user's git signs, as it knows their key, format and agent. A forge checks the committer. */
function writeSigned(repo: Repository, { tree, parents, author, message }: Commit): Oid {
  const committer = userIdentity(repo, new Date(author.time * 1000));
  const { code, text, stderr } = runGit(
    repo,
    ["commit-tree", "-S", ...parents.flatMap((id) => ["-p", id]), "-m", message, tree],
    {
      env: { ...variablesOf("AUTHOR", author), ...variablesOf("COMMITTER", committer) },
      accept: "any",
    },
  );
  if (code === 0) return text;
  throw failure(
    `commit.gpgsign is on, and git could not sign the Point: ${stderr}`,
    "check user.signingkey, then try again",
  );
}

function variablesOf(role: string, { name, email, time, zone }: Identity): Record<string, string> {
  return {
    [`GIT_${role}_NAME`]: name,
    [`GIT_${role}_EMAIL`]: email,
    [`GIT_${role}_DATE`]: `@${time} ${zone}`,
  };
}
