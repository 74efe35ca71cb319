// Gemini's shell runs no git hooks, so what they would do is done around its shell calls instead.
//
// While it works, a watch file starts with the newest entry of HEAD's reflog. Each commit that does
// run hooks, a person's or another agent's, adds its id below. The new commits left are Gemini's.
import { readText, remove, stat, writeAtomically } from "../../files.ts";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/stock.ts";
import { markResumed } from "../../harness/resumed.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { MAX_MOVES_A_CALL } from "../limits.ts";
import { signed } from "../signed/load.ts";
import type { Answer } from "./agent.ts";
import { sessionNamedBy } from "./named.ts";
import type { Payload } from "./payload.ts";

/** Reflog messages, for a commit that is new work and for one that is a copy. */
const MADE = /^(commit( \((initial|amend|merge)\))?|revert): |^[^:]*: Merge made by /;
const COPIED = /^(cherry-pick|[^:]* \((cherry-pick|pick|reword|squash|fixup|continue)\)): /;

const PUSHES = /\b(git|point)\b[^;&|\n"']*\spush\b/;
const PUSHES_EVERYTHING = /\bgit\b[^;&|\n"']*\spush\s[^;&|\n]*--(all|branches|mirror)\b/;

/** One movement of HEAD. */
interface Move {
  readonly line: string;
  readonly commit: Oid;
  readonly message: string;
}

export async function beforeShell(
  capture: Capture,
  conversation: Conversation,
  { tool_input: { command = "" } }: Payload,
): Promise<Answer> {
  const { repo } = capture;
  const watch = watchFile(repo, conversation);
  if (!stat(watch)) startWatch(watch, movesOfHead(repo, 1)[0]);
  if (PUSHES_EVERYTHING.test(command) && !command.includes("WAYMARK_PUSH=1") && hasPoints(repo)) {
    const reason = "This push would publish Points, which hold the user's conversations with " +
      "agents. Push code branches by name.";
    return { decision: "deny", reason };
  }
  if (PUSHES.test(command)) await (await signed(capture))?.carry(capture, { tips: ["HEAD"] });
  return undefined;
}

export async function afterShell(
  capture: Capture,
  conversation: Conversation,
  payload: Payload,
): Promise<Answer> {
  const { repo } = capture;
  const watch = watchFile(repo, conversation);
  const [mark, ...hooked] = readText(watch)?.split("\n") ?? [];
  if (mark === undefined) return undefined;
  const recent = movesOfHead(repo, MAX_MOVES_A_CALL);
  const seen = recent.findIndex(({ line }) => line === mark);
  const moves = (seen < 0 ? recent : recent.slice(0, seen)).toReversed();
  if (moves.length === 0) return undefined;
  startWatch(watch, recent[0]);

  let unnamed: Oid | undefined;
  for (const { commit, message } of moves.filter(({ commit }) => !hooked.includes(commit))) {
    if (COPIED.test(message)) {
      await (await signed(capture))?.renew(capture, [{ to: commit }]);
    } else if (MADE.test(message) && isOwn(repo, conversation, payload, commit)) {
      await (await import("./commit.ts")).captureCommit(capture, conversation, commit);
      if (!sessionNamedBy(readCommit(repo.objects, commit).message)) unnamed = commit;
    }
  }
  const mayAmend = unnamed === repo.refs.get("HEAD") &&
    !PUSHES.test(payload.tool_input.command ?? "");
  return mayAmend ? remindOfTrailer(conversation, payload) : undefined;
}

/** A sub-agent is never asked for the trailer beforehand, and any model may forget. */
function remindOfTrailer({ id }: Conversation, { hook_event_name }: Payload): Answer {
  const additionalContext = markResumed(
    "That commit lacks its trailer. Add it now, and to each later commit:\n" +
      `git commit --amend --no-edit --trailer 'Session: ${id}'`,
  );
  return { hookSpecificOutput: { hookEventName: hook_event_name, additionalContext } };
}

export function stopWatching({ repo }: Capture, conversation: Conversation): void {
  remove(watchFile(repo, conversation));
}

/** Some editors run no hooks either, so there must also be a sign that this call made the commit. */
function isOwn(repo: Repository, { id }: Conversation, payload: Payload, commit: Oid): boolean {
  const named = sessionNamedBy(readCommit(repo.objects, commit).message);
  if (named === id) return true;
  const announced = new RegExp(` ${commit.slice(0, 7)}[0-9a-f]*\\] `);
  if (announced.test(JSON.stringify(payload.tool_response ?? ""))) return true;
  return !named && /\b(commit|merge|pull|revert)\b/.test(payload.tool_input.command ?? "");
}

function watchFile(repo: Repository, { id }: Conversation): string {
  return `${repo.gitDir}/waymark/watch/${id}`;
}

function startWatch(path: string, newest: Move | undefined): void {
  writeAtomically(path, `${newest?.line ?? ""}\n`, { durable: false });
}

/** Newest first. An unborn branch has none. */
function movesOfHead(repo: Repository, limit: number): Move[] {
  const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  const args = ["log", "--walk-reflogs", `-${limit}`, ...format, "HEAD", "--"];
  return runGit(repo, args, { accept: [128] }).text.split("\n").filter(Boolean).map((line) => {
    const [commit, _when, ...words] = line.split(" ");
    return { line, commit, message: words.join(" ") };
  });
}

function hasPoints(repo: Repository): boolean {
  return repo.refs.list("refs/heads/point-context/v1/").length > 0;
}
