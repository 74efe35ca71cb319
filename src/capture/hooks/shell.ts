// Gemini's shell runs no git hooks, so what they would do is done around its shell calls instead.
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { markResumed } from "../../harness/resumed.ts";
import { waymarkCall } from "../../point/hooks/block.ts";
import { POINT_REFS } from "../../point/refs.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { beforePush, signed } from "../signed/load.ts";
import type { Answer } from "./agent.ts";
import { sessionNamedBy } from "./named.ts";
import type { Payload } from "./payload.ts";
import { endWatch, startWatch, takeMoves } from "./watch.ts";

/** Reflog messages, for a commit that is new work and for one that is a copy. */
const MADE = /^(commit( \((initial|amend|merge)\))?|revert): |^[^:]*: Merge made by /;
const COPIED = /^(cherry-pick|[^:]* \((cherry-pick|pick|reword|squash|fixup|continue)\)): /;

const PUSHES = /\b(git|point)\b[^;&|\n"']*\spush\b/;
const PUSHES_POINTS =
  /\bgit\b[^;&|\n"']*\spush\s[^;&|\n]*(--(all|branches|mirror)\b|refs\/(heads\/)?\*|point-context\/)/;

/** What git says, in any language, when it has no credential and may not ask for one. */
const NO_CREDENTIAL = /could not read (?:Username|Password) for '(https?:\/\/)(?:[^/']*@)?([^']*)'/;

/** A shell call that has ended. */
interface ShellCall {
  readonly command: string;
  readonly output: string;
}

export async function beforeShell(
  capture: Capture,
  conversation: Conversation,
  { tool_input: { command = "" } }: Payload,
): Promise<Answer> {
  const { repo } = capture;
  startWatch(repo, conversation);
  if (PUSHES_POINTS.test(command) && !command.includes("WAYMARK_PUSH=1") && hasPoints(repo)) {
    const reason = "This push would publish Points, which hold the user's conversations with " +
      "agents. Push code branches by name.";
    return { decision: "deny", reason };
  }
  if (PUSHES.test(command)) await beforePush(capture, { tips: ["HEAD"] });
  return undefined;
}

export async function afterShell(
  capture: Capture,
  conversation: Conversation,
  { hook_event_name: hookEventName, tool_input: { command = "" }, tool_response }: Payload,
): Promise<Answer> {
  const output = JSON.stringify(tool_response ?? "");
  const unnamed = await captureMoves(capture, conversation, { command, output });
  const mayAmend = unnamed && unnamed === capture.repo.refs.get("HEAD") && !PUSHES.test(command);
  const hub = hubThatAsked(capture, output);
  const advice = [mayAmend && trailerReminder(conversation), hub && signInAdvice(capture)];
  if (!advice.some(Boolean)) return undefined;
  const additionalContext = markResumed(advice.filter(Boolean).join("\n\n"));
  return {
    hookSpecificOutput: { hookEventName, additionalContext },
    ...hub && { systemMessage: signInNotice(hub) },
  };
}

/** Between turns, nothing is watched. With no call to go by, only a trailer shows a commit's maker. */
export async function settleWatch(capture: Capture, conversation: Conversation): Promise<void> {
  await captureMoves(capture, conversation, { command: "", output: "" })
    .finally(() => endWatch(capture.repo, conversation));
}

/** Captures Gemini's commits since this was last done, and gives the last that lacks its trailer. */
async function captureMoves(
  capture: Capture,
  conversation: Conversation,
  call: ShellCall,
): Promise<Oid | undefined> {
  const { repo } = capture;
  let unnamed: Oid | undefined;
  for (const { commit, message } of takeMoves(repo, conversation)) {
    if (COPIED.test(message)) await (await signed(capture))?.renew(capture, [{ to: commit }]);
    if (!MADE.test(message)) continue;
    const named = sessionNamedBy(readCommit(repo.objects, commit).message);
    if (named !== conversation.id && !isMadeBy(call, commit, named)) continue;
    await (await import("./commit.ts")).captureCommit(capture, conversation, commit, named);
    if (!named) unnamed = commit;
  }
  return unnamed;
}

/** Some editors run no hooks either, so there must also be a sign that this call made the commit. */
function isMadeBy({ command, output }: ShellCall, commit: Oid, named?: string): boolean {
  const announced = new RegExp(` ${commit.slice(0, 7)}[0-9a-f]*\\] `);
  return announced.test(output) || (!named && /\b(commit|merge|pull|revert)\b/.test(command));
}

/** A sub-agent is never asked for the trailer beforehand, and any model may forget. */
function trailerReminder({ id }: Conversation): string {
  return "That commit lacks its trailer. Add it now, and to each later commit:\n" +
    `git commit --amend --no-edit --trailer 'Session: ${id}'`;
}

/** The hub for which git needed the credential helper that `enable` set up, and this shell turns off. */
function hubThatAsked({ config }: Capture, output: string): string | undefined {
  const url = NO_CREDENTIAL.exec(output)?.slice(1).join("").replace(/\/$/, "");
  return url && `credential.${url}.helper` in config.git ? url : undefined;
}

/** Gemini keeps credentials from its shell on purpose, so what lifts that is the user's to do. */
function signInAdvice({ context }: Capture): string {
  return "Your shell turns off git's credential helpers, so git cannot sign in to the hub. " +
    "Leave them off, and ask the user to run that git command. " +
    "Or, if they want this conversation published with the code, run:\n" +
    waymarkCall(context.env, ["point", "push", "--with-code"]);
}

function signInNotice(hub: string): string {
  return `Git could not sign in to ${hub}, as Gemini's shell turns off credential helpers. ` +
    "Run that git command in your own terminal. Or, to let Gemini do so for a while, put a token " +
    "from `waymark credential --capability repo.read,source.push` in the remote's URL, " +
    `as ${hub.replace("://", "://git:TOKEN@")}`;
}

function hasPoints(repo: Repository): boolean {
  return repo.refs.list(POINT_REFS).length > 0;
}
