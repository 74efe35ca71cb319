import { readCommit } from "../../git/commit.ts";
import { type Capture, type Conversation, noteConversation } from "../conversation.ts";
import { sessionNamedBy } from "./named.ts";

/** Captures the conversation's last commit, if it was made and `post-commit` failed or was killed. */
export async function finishInterrupted(
  capture: Capture,
  conversation: Conversation,
): Promise<void> {
  if (conversation.committing === null) return;
  // One more try only: a lasting fault must not fail every later hook.
  noteConversation(capture, conversation, { committing: null });
  const { refs, objects } = capture.repo;
  const head = refs.get("HEAD");
  if (head === null || head === conversation.committing.head) return;
  if (sessionNamedBy(readCommit(objects, head).message) !== conversation.id) return;
  await (await import("./commit.ts")).captureCommit(capture, conversation, head);
}
