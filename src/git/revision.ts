import { misuse, notFound } from "../errors.ts";
import { readCommit } from "./commit.ts";
import { isOid, type Oid } from "./hash.ts";
import { isCommit } from "./objects/store.ts";
import { fullNamesOf } from "./refs/name.ts";
import type { Repository } from "./repository.ts";
import { runGit } from "./stock.ts";
import { peel } from "./tag.ts";

/** A name or an id, then any steps to a parent or an ancestor. */
const SIMPLE = /^((?:[^~^:@]|@(?!\{))+)((?:[~^]\d*|\^\{(?:commit)?\})*)$/;
const MIN_ABBREVIATION = 4;

/** The commit that a revision names, with or without `sha1:` before it. Throws if none. */
export function resolveRevision(repo: Repository, revision: string): Oid {
  const id = findRevision(repo, revision);
  if (id) return id;
  throw notFound(
    `${JSON.stringify(revision)} names no commit in this repository`,
    "check the spelling, or fetch it first",
  );
}

/** The commit that a revision names, if there is one. */
export function findRevision(repo: Repository, revision: string): Oid | undefined {
  const bare = revision.replace(/^sha(1|256):/, "");
  const [, name, steps] = SIMPLE.exec(bare) ?? [];
  if (!name) return /@\{|^:\/|\^\{\//.test(bare) ? askGit(repo, bare) : undefined;

  let id = findNamed(repo, name === "@" ? "HEAD" : name);
  for (const [, step, digits] of steps.matchAll(/([~^])(?!\{)(\d*)/g)) {
    const count = digits === "" ? 1 : Number(digits);
    if (step === "^" && id && count > 0) id = parentOf(repo, id, count);
    for (let left = step === "~" ? count : 0; id && left > 0; left--) id = parentOf(repo, id, 1);
  }
  return id;
}

/** The full name of the ref that a short name stands for, by git's order of preference. */
export function expandRefName({ refs }: Repository, name: string): string | undefined {
  return fullNamesOf(name).find((full) => refs.get(full) !== null);
}

function findNamed(repo: Repository, name: string): Oid | undefined {
  const hex = name.toLowerCase();
  if (isOid(repo.hash, hex)) return commitAt(repo, hex);
  const ref = expandRefName(repo, name);
  if (ref) return commitAt(repo, repo.refs.get(ref)!);
  if (hex.length < MIN_ABBREVIATION || !/^[0-9a-f]+$/.test(hex)) return undefined;
  const commits = new Set(repo.database.withPrefix(hex).flatMap((id) => commitAt(repo, id) ?? []));
  if (commits.size > 1) {
    throw misuse(`${name} is the start of ${commits.size} commit ids`, "give more of the id");
  }
  return [...commits][0];
}

function commitAt({ objects }: Repository, id: Oid): Oid | undefined {
  const peeled = peel(objects, id);
  return isCommit(objects, peeled) ? peeled : undefined;
}

function parentOf(repo: Repository, id: Oid, number: number): Oid | undefined {
  return repo.shallow().has(id) ? undefined : readCommit(repo.objects, id).parents[number - 1];
}

/** Reflogs, upstreams and searches belong to the user's set-up. A server has no git to ask. */
function askGit(repo: Repository, revision: string): Oid | undefined {
  if (Deno.permissions.querySync({ name: "run", command: "git" }).state !== "granted") {
    return undefined;
  }
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", revision];
  const { code, text } = runGit(repo, args, { accept: "any" });
  return code === 0 ? commitAt(repo, text) : undefined;
}
