import { notFound } from "../../errors.ts";
import { readCommit, subjectOf } from "../../git/commit.ts";
import { isOid, type Oid } from "../../git/hash.ts";
import type { Ref } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import { findRevision } from "../../git/revision.ts";
import { entryAt } from "../../git/tree.ts";
import { commitsBetween } from "../../git/walk.ts";
import { POINT_REFS } from "../../point/refs.ts";
import type { View } from "../site.ts";

/** Branches or tags that hold code: all but the Points'. */
export function codeRefs({ refs }: Repository, prefix: string): Ref[] {
  return refs.list(prefix).filter(({ name }) => !name.startsWith(POINT_REFS));
}

/**
 * The commit that a revision names, if this visitor may look inside it. A session or a Point is a
 * commit too, and a record's payload may be redacted; so those count only if code leads to them.
 */
export function findVisibleCommit(view: View, revision: string): Oid | undefined {
  const { repo } = view.workspace;
  const id = findRevision(repo, revision);
  if (id === undefined) return undefined;
  const isRecord = entryAt(repo.objects, readCommit(repo.objects, id).tree, "event.sig");
  if (view.readsPrivate && !isRecord) return id;
  const tips = ["refs/heads/", "refs/tags/"].flatMap((prefix) => codeRefs(repo, prefix))
    .flatMap((ref) => findRevision(repo, ref.id) ?? []);
  return tips.includes(id) || commitsBetween(repo, [id], tips).length === 0 ? id : undefined;
}

/** As `findVisibleCommit`. What is hidden and what is absent get the same answer. */
export function visibleCommit(view: View, revision: string): Oid {
  const id = findVisibleCommit(view, revision);
  if (id) return id;
  throw notFound("there is no such commit here", "it may not have been pushed or fetched yet");
}

/** The subject of a commit that a Point or a session names, if the commit is here. */
export function subjectIfHere({ workspace: { repo } }: View, id: string): string | undefined {
  const isHere = isOid(repo.hash, id) && repo.objects.header(id)?.type === "commit";
  return isHere ? subjectOf(readCommit(repo.objects, id)) : undefined;
}
