// The signed session of each conversation, as its hooks write it.
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { entryAt } from "../../git/tree.ts";
import type { Usage } from "../../harness/adapter.ts";
import { NO_USAGE } from "../../harness/cursor.ts";
import { lastWords } from "../../harness/tail.ts";
import type { Session, SessionDraft } from "../../hub/kinds/session.ts";
import { logRef } from "../../hub/names.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { sessionNamedBy } from "../hooks/named.ts";
import { MAX_PROMPT_BYTES, MAX_SUMMARY_BYTES } from "../limits.ts";
import { WIRING } from "../wiring.ts";
import { type Quote, record } from "./record.ts";
import { typedWords } from "./typed.ts";
import { openSessions } from "./workspace.ts";

/** What one commit came to. */
export interface Product {
  /** The session that its trailer names. */
  readonly session: string;
  readonly commit: Oid;
  readonly points: readonly Oid[];
  /** Whether an earlier hook saved those Points, and so may have recorded the commit too. */
  readonly isRetry: boolean;
}

/** A commit that git made from another. */
export interface Copy {
  /** Absent when only the copy was seen. */
  readonly from?: Oid;
  readonly to: Oid;
}

/** Records a prompt. The first one opens the session. */
export async function prompted(
  capture: Capture,
  conversation: Conversation,
  given: string,
): Promise<void> {
  const prompt = typedWords(given);
  if (prompt === "") return;
  using workspace = openSessions(capture);
  await record(workspace, conversation.id, (tail, quote) => [
    ...tail ? [] : [opening(capture.repo, conversation)],
    { type: "session.prompted", prompt: quote(prompt, MAX_PROMPT_BYTES) },
  ]);
}

/** Records a commit, once. */
export async function produced(
  capture: Capture,
  conversation: Conversation,
  { session: id, commit, points, isRetry }: Product,
): Promise<void> {
  const { repo } = capture;
  const isOwn = id === conversation.id;
  using workspace = openSessions(capture);
  const isOpen = workspace.repo.refs.get(logRef("session", id)) !== null;
  if (!isOpen && !isOwn) return;
  const hasPrompt = isOpen && (!isOwn || conversation.briefed);
  // The usual commit needs none of the session, which costs more to read as it grows.
  const session = isRetry || !hasPrompt ? await workspace.hub.session(id) : null;
  if (session?.commits.includes(commit)) return;
  await record(workspace, id, (tail, quote) => [
    ...tail ? [] : [opening(repo, conversation)],
    ...hasPrompt ? [] : missedPrompt(conversation, session, quote),
    { type: "session.produced", commits: [commit], refs: branchOf(repo), points: [...points] },
  ]);
}

/** Closes the session. A resumed one closes again, with only the usage that it does not hold yet. */
export async function close(
  capture: Capture,
  conversation: Conversation,
  spent: Usage = NO_USAGE,
): Promise<void> {
  using workspace = openSessions(capture, { publishes: true });
  await record(workspace, conversation.id, (tail, quote, principal) => {
    const { inputTokens = 0, outputTokens = 0 } = tail?.reported[principal] ?? {};
    const usage = {
      inputTokens: Math.max(0, spent.input - inputTokens),
      outputTokens: Math.max(0, spent.output - outputTokens),
    };
    // Gemini reports the end more than once.
    if (!tail || (tail.isClosed && usage.outputTokens === 0)) return [];
    const summary = quote(lastWords(conversation, "reply") ?? "", MAX_SUMMARY_BYTES);
    return [{ type: "session.closed", ...summary && { summary }, usage }];
  });
}

/** Adds the copies of commits that a session produced. A trailer alone earns no signature. */
export async function renew(capture: Capture, copies: readonly Copy[]): Promise<void> {
  const { repo } = capture;
  const bySession = Map.groupBy(
    copies,
    ({ to }) => sessionNamedBy(readCommit(repo.objects, to).message),
  );
  using workspace = openSessions(capture);
  for (const [id, own] of bySession) {
    if (id === undefined) continue;
    const listed = new Set((await workspace.hub.session(id))?.commits);
    const commits = own.filter((copy) => !listed.has(copy.to) && isCopyOfOne(repo, copy, listed))
      .map(({ to }) => to);
    if (commits.length === 0) continue;
    await record(workspace, id, () => [
      { type: "session.produced", commits: [...new Set(commits)], refs: branchOf(repo) },
    ]);
  }
}

function opening(repo: Repository, { agent, model }: Conversation): SessionDraft {
  const { kind, title, instructions: name } = WIRING[agent];
  const head = repo.refs.get("HEAD");
  const instructions = head && entryAt(repo.objects, readCommit(repo.objects, head).tree, name)?.id;
  return {
    type: "session.opened",
    agent: { kind, model: model ?? "", harness: title },
    ...instructions && { context: { instructions } },
  };
}

/** Where the agent's own hooks did not run, the prompt comes from its transcript. */
function missedPrompt(
  conversation: Conversation,
  session: Session | null,
  quote: Quote,
): SessionDraft[] {
  const last = lastWords(conversation, "prompt");
  const prompt = last && quote(typedWords(last), MAX_PROMPT_BYTES);
  const isNew = prompt && prompt !== session?.prompts.at(-1)?.prompt;
  return isNew ? [{ type: "session.prompted", prompt }] : [];
}

function branchOf(repo: Repository): string[] {
  const branch = currentBranch(repo);
  return branch === null ? [] : [`refs/heads/${branch}`];
}

/** A copy keeps its author and the date. */
function isCopyOfOne(repo: Repository, { from, to }: Copy, listed: ReadonlySet<Oid>): boolean {
  if (from !== undefined) return listed.has(from);
  const authorOf = (commit: Oid): string => JSON.stringify(readCommit(repo.objects, commit).author);
  return listed.values().some((commit) =>
    repo.objects.has(commit) && authorOf(commit) === authorOf(to)
  );
}
