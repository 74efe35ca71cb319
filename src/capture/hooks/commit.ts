import { stat } from "../../files.ts";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { transcriptsOf } from "../../point/transcripts.ts";
import { underOwnRules } from "../../verbs/point/own_rules.ts";
import { readyToSave } from "../../verbs/point/ready.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { signed } from "../signed/load.ts";
import { committer, waitForCall } from "./committer.ts";
import { sessionNamedBy } from "./named.ts";
import { issueTicket } from "./ticket.ts";
import { isReplaying } from "./trailer.ts";

/** `post-commit`: gives an agent's new commit its Point, and its place in the signed session. */
export async function afterCommit(capture: Capture): Promise<void> {
  const { repo } = capture;
  const commit = repo.refs.get("HEAD")!;
  if (isReplaying(repo)) {
    // A rebase reports its commits to `post-rewrite`. A cherry-pick reports them nowhere.
    const picked = repo.refs.get("CHERRY_PICK_HEAD");
    if (!picked || stat(`${repo.gitDir}/rebase-merge`)) return;
    return await (await signed(capture))?.renew(capture, [{ from: picked, to: commit }]);
  }
  const conversation = committer(capture);
  if (!conversation) return;
  waitForCall(capture, conversation);
  const named = sessionNamedBy(readCommit(repo.objects, commit).message);
  await captureCommit(capture, conversation, commit, named);
}

/** `post-merge`: the same for a merge commit. A fast-forward made no commit. */
export async function afterMerge(capture: Capture): Promise<void> {
  const commit = capture.repo.refs.get("HEAD");
  if (!commit) return;
  const { parents, message } = readCommit(capture.repo.objects, commit);
  const conversation = parents.length > 1 ? committer(capture) : undefined;
  if (!conversation || sessionNamedBy(message) !== conversation.id) return;
  waitForCall(capture, conversation);
  await captureCommit(capture, conversation, commit);
}

/** Saves the conversation that led to a commit, unless that is done. `session` is its trailer's. */
export async function captureCommit(
  capture: Capture,
  conversation: Conversation,
  commit: Oid,
  session: string = conversation.id,
): Promise<void> {
  const { repo, context } = capture;
  const from = await underOwnRules(repo, transcriptsOf(conversation));
  const { saveCommitOnce, dirty } = await readyToSave(repo);
  const saved = saveCommitOnce(repo, context, from, { commit, dirty, hubSession: session });
  await (await signed(capture))?.produced(capture, conversation, { session, commit, ...saved });
  issueTicket(capture, conversation);
}
