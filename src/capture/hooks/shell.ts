// Gemini's shell runs no git hooks, so what they would do is done around its shell calls instead.
//
// While it works, a watch file starts with the newest entry of HEAD's reflog. Each commit that does
// run hooks, a person's or another agent's, adds its id below. The new commits left are Gemini's.
import { readText, remove, stat, writeAtomically } from "../../files.ts";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/stock.ts";
import { modifiedAt } from "../../harness/folders.ts";
import { markResumed } from "../../harness/resumed.ts";
import { waymarkCall } from "../../point/hooks/block.ts";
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
const PUSHES_POINTS =
  /\bgit\b[^;&|\n"']*\spush\s[^;&|\n]*(--(all|branches|mirror)\b|refs\/(heads\/)?\*|point-context\/)/;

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
  if (PUSHES_POINTS.test(command) && !command.includes("WAYMARK_PUSH=1") && hasPoints(repo)) {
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
  const advice = [
    await captureMoves(capture, conversation, payload) && trailerReminder(conversation),
    lacksCredential(capture, payload) && pushAdvice(capture),
  ].filter(Boolean);
  if (advice.length === 0) return undefined;
  const additionalContext = markResumed(advice.join("\n\n"));
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext } };
}

/** Captures the commits that a call made. True if the last lacks its trailer, and may be amended. */
async function captureMoves(
  capture: Capture,
  conversation: Conversation,
  payload: Payload,
): Promise<boolean> {
  const { repo } = capture;
  const watch = watchFile(repo, conversation);
  const [mark, ...hooked] = readText(watch)?.split("\n") ?? [];
  if (mark === undefined || (hooked.length === 1 && isStillSince(repo, watch))) return false;
  const recent = movesOfHead(repo, MAX_MOVES_A_CALL);
  const seen = recent.findIndex(({ line }) => line === mark);
  const moves = (seen < 0 ? recent : recent.slice(0, seen)).toReversed();
  if (moves.length === 0) return false;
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
  return unnamed === repo.refs.get("HEAD") && !PUSHES.test(payload.tool_input.command ?? "");
}

/** Most calls leave HEAD alone, and the reflog's date shows that without asking git. */
function isStillSince({ gitDir }: Repository, watch: string): boolean {
  const moved = modifiedAt(`${gitDir}/logs/HEAD`);
  return moved > 0 && moved < modifiedAt(watch);
}

/** A sub-agent is never asked for the trailer beforehand, and any model may forget. */
function trailerReminder({ id }: Conversation): string {
  return "That commit lacks its trailer. Add it now, and to each later commit:\n" +
    `git commit --amend --no-edit --trailer 'Session: ${id}'`;
}

/** Whether git needed the credential helper that `enable` set up, which this shell turns off. */
function lacksCredential({ config }: Capture, { tool_input, tool_response }: Payload): boolean {
  return Object.keys(config.git).some((name) => name.startsWith("credential.")) &&
    PUSHES.test(tool_input.command ?? "") &&
    /could not read (Username|Password)/.test(JSON.stringify(tool_response ?? ""));
}

function pushAdvice({ context }: Capture): string {
  return "Your shell turns off git's credential helpers, so `git push` cannot sign in to the hub. " +
    "Ask the user to push. Or, if they want this conversation published with the code, run:\n" +
    waymarkCall(context.env, ["point", "push", "--with-code"]);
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
