/** The commit handshake: a conversation is set aside before `git commit`, and saved after it. */
import type { Context } from "../context.ts";
import { ifPresent, remove } from "../files.ts";
import { readCommit } from "../git/commit.ts";
import { type Oid, short } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { lockCatalog } from "./catalog.ts";
import { isDirty, stagedTree } from "./code_state.ts";
import { readConversation, waitingPath, writeConversation } from "./conversation.ts";
import { localPath, lockPoints } from "./local.ts";
import { listCaptures, type Pending, removeCapture, STAGES, writeCapture } from "./pending.ts";
import { readPosition } from "./position.ts";
import { headRef } from "./refs.ts";
import { save, type Saved } from "./save.ts";
import { titleOf } from "./title.ts";
import { identify, type Transcripts } from "./transcripts.ts";
import { hold } from "./waiting.ts";

/** Sets a conversation aside for the commit of what is staged now. */
export function prepareCommit(
  repo: Repository,
  context: Context,
  from: Transcripts,
  { title }: { readonly title?: string } = {},
): { events: number; masked: number } {
  const tree = stagedTree(repo);
  using catalog = lockCatalog(repo);
  discard(repo, identify(from, context).key);
  const { branch, parents } = readPosition(repo, catalog);
  const { before, after } = hold(repo, context, catalog, from);
  const clean = title ? titleOf(title, from.scanner) : undefined;
  writeCapture(repo, "pending", {
    version: 1,
    title: clean?.title ?? null,
    head: repo.refs.get("HEAD"),
    tree,
    parents,
    branch,
    tip: repo.refs.get(headRef(branch)),
    before,
    after,
  });
  return { events: after.waiting.events, masked: after.waiting.masked + (clean?.masked ?? 0) };
}

/** Undoes every preparation, as after a commit that failed. Gives how many there were. */
export function cancelCommit(repo: Repository): number {
  using _lock = lockPoints(repo);
  const count = discard(repo);
  for (const stage of STAGES) remove(localPath(repo, stage));
  return count;
}

/** Saves each capture that was prepared for the commit at `HEAD`. Any other is never attached. */
export async function finishCommit(
  repo: Repository,
  context: Context,
  { scanner }: Pick<Transcripts, "scanner"> = {},
): Promise<Saved[]> {
  const commit = repo.refs.get("HEAD");
  if (!commit || listCaptures(repo, "pending").length === 0) return [];
  const dirty = await isDirty(repo);
  using catalog = lockCatalog(repo);
  const saved: Saved[] = [];
  // A capture whose base is still `HEAD` has not seen its commit yet.
  for (const capture of listCaptures(repo, "pending").filter(({ head }) => head !== commit)) {
    const mismatch = mismatchOf(repo, capture, commit);
    if (mismatch) {
      writeCapture(repo, "unmatched", capture);
      context.warn(
        `commit ${short(commit)} gets no Point, as its ${mismatch} is not the one prepared; ` +
          "keep the conversation with `point save`, or drop it with `point _cancel-commit`",
      );
    } else if (!isSaved(capture, commit)) {
      const { branch, after, title } = capture;
      const parents = capture.parents.filter((id) => catalog.find(id));
      const options = { title: title ?? undefined, branch, parents, commit, dirty };
      saved.push(save(repo, context, catalog, { ...after, scanner }, options));
    }
    removeCapture(repo, "pending", capture);
  }
  return saved;

  /** A crash may have come between saving a capture and removing it. */
  function isSaved({ after }: Pending, commit: Oid): boolean {
    return catalog.by("commit", commit).some((p) => p.manifest.source.session === after.session);
  }
}

function mismatchOf(repo: Repository, { head, tree }: Pending, id: Oid): string | undefined {
  const commit = readCommit(repo.objects, id);
  if ((commit.parents[0] ?? null) !== head) return "parent";
  if (commit.tree !== tree) return "tree";
}

/** Drops captures: all, or those of one conversation. Their events are new again. */
function discard(repo: Repository, key?: string): number {
  let count = 0;
  for (const stage of STAGES) {
    for (const capture of listCaptures(repo, stage)) {
      if (key !== undefined && capture.after.key !== key) continue;
      rollBack(repo, capture);
      removeCapture(repo, stage, capture);
      count++;
    }
  }
  return count;
}

/** If the conversation has moved on since, what was prepared simply stays among what waits. */
function rollBack(repo: Repository, { before, after }: Pending): void {
  if (JSON.stringify(readConversation(repo, after.key)) !== JSON.stringify(after)) return;
  const path = waitingPath(repo, after.key);
  if (before.waiting.bytes === 0) remove(path);
  else ifPresent(() => Deno.truncateSync(path, before.waiting.bytes));
  writeConversation(repo, before);
}
