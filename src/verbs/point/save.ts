import { misuse, notFound } from "../../errors.ts";
import { AGENTS } from "../../harness/adapter.ts";
import { findLiveTranscript } from "../../harness/live.ts";
import { type Conversation, listWaiting } from "../../point/conversation.ts";
import type { Saved, SaveOptions } from "../../point/save.ts";
import { type Transcripts, transcriptsOf } from "../../point/transcripts.ts";
import { underOwnRules } from "./own_rules.ts";
import { readyToSave } from "./ready.ts";
import type { Scope } from "./scope.ts";

/** Which conversation is meant. With no transcript, it is looked for. */
export interface ConversationChoice {
  /** A path, or the bytes that were piped in. */
  readonly transcript?: string | Uint8Array;
  readonly agent?: string;
  readonly session?: string;
}

/** Saves what is new in a conversation as a `stash` Point. */
export async function saveConversation(
  scope: Scope,
  options: ConversationChoice & Omit<SaveOptions, "commit" | "dirty">,
): Promise<Saved> {
  const from = await underOwnRules(scope.repo, chooseConversation(scope, options));
  const { savePoint, dirty } = await readyToSave(scope.repo);
  return savePoint(scope.repo, scope.context, from, { ...options, dirty });
}

/** The transcript that was named; else the live one; else what was left waiting most recently. */
function chooseConversation(scope: Scope, choice: ConversationChoice): Transcripts | Conversation {
  const { transcript, agent, session } = choice;
  if (transcript !== undefined) return { paths: [transcript], agent, session };

  const live = liveTranscripts(scope, agent);
  if (live && (session === undefined || session === live.session)) return live;
  const waiting = listWaiting(scope.repo).find((conversation) =>
    (agent ?? conversation.agent) === conversation.agent &&
    (session ?? conversation.session) === conversation.session
  );
  if (waiting) return waiting;
  if (session === undefined) {
    throw notFound(
      agent === undefined
        ? "no agent has a conversation in this folder"
        : `no agent named ${agent} has a conversation in this folder`,
      "name its transcript with --session FILE",
    );
  }
  throw misuse(`session ${session} is not the live one`, "name its transcript with --session FILE");
}

/** This agent's conversation, or else this folder's newest, with its sub-agents. */
export function liveTranscripts({ repo, context }: Scope, name?: string): Transcripts | undefined {
  const agent = AGENTS.find((agent) => agent === name?.toLowerCase());
  if (name !== undefined && !agent) return undefined;
  const live = findLiveTranscript(context, { agent, workTree: repo.workTree });
  return live && transcriptsOf(live);
}
