// A conversation's ticket lets `prepare-commit-msg` add the trailer without starting Waymark. Its
// first line is the session id. From a commit's trailer until its capture is whole, a second line
// says where HEAD stood before it. Half a ticket only means the slow way.
import { overwrite, readText, remove } from "../../files.ts";
import { readCommit } from "../../git/commit.ts";
import { capturePath } from "../config.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { WIRING } from "../wiring.ts";
import { sessionNamedBy } from "./named.ts";

/** Says that no commit is under way. An agent whose shell runs no git hooks needs no ticket. */
export function issueTicket(capture: Capture, conversation: Conversation): void {
  if (!WIRING[conversation.agent].runsGitHooks) return;
  overwrite(ticketPath(capture, conversation), `${conversation.id}\n`);
}

/** Says that a commit is about to be made. */
export function punchTicket(capture: Capture, conversation: Conversation): void {
  const head = capture.repo.refs.get("HEAD") ?? "unborn";
  overwrite(ticketPath(capture, conversation), `${conversation.id}\n${head}\n`);
}

export function revokeTicket(capture: Capture, conversation: Conversation): void {
  remove(ticketPath(capture, conversation));
}

/** Captures the conversation's last commit, if it was made and `post-commit` failed or was killed. */
export async function finishInterrupted(
  capture: Capture,
  conversation: Conversation,
): Promise<void> {
  const before = readText(ticketPath(capture, conversation))?.split("\n")[1];
  if (before === "") return;
  // One more try only: a lasting fault must not fail every later hook.
  issueTicket(capture, conversation);
  if (before === undefined) return;
  const { refs, objects } = capture.repo;
  const head = refs.get("HEAD");
  if (head === null || head === before) return;
  if (sessionNamedBy(readCommit(objects, head).message) !== conversation.id) return;
  await (await import("./commit.ts")).captureCommit(capture, conversation, head);
}

function ticketPath({ repo }: Capture, { session }: Conversation): string {
  return capturePath(repo, `tickets/${encodeURIComponent(session)}.txt`);
}
