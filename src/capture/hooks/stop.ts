import type { Usage } from "../../harness/adapter.ts";
import { transcriptsOf } from "../../point/transcripts.ts";
import { holdConversation } from "../../point/waiting.ts";
import { underOwnRules } from "../../verbs/point/own_rules.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { restoreGitHooks } from "../setup/restore.ts";
import { signed } from "../signed/load.ts";
import type { Answer } from "./agent.ts";
import { settleWatch } from "./shell.ts";
import { finishInterrupted, revokeTicket } from "./ticket.ts";

/** A turn ends. Claude Code's last reply may not be on disk yet, and waits for the next hook. */
export async function stopped(capture: Capture, conversation: Conversation): Promise<Answer> {
  await hold(capture, conversation);
  restoreGitHooks(capture);
  return undefined;
}

/** The agent exits. */
export async function ended(capture: Capture, conversation: Conversation): Promise<Answer> {
  const usage = await hold(capture, conversation).finally(() =>
    revokeTicket(capture, conversation)
  );
  await (await signed(capture))?.close(capture, conversation, usage);
  return undefined;
}

/** Keeps what was said since the last commit, and gives all that the conversation has spent. */
async function hold(capture: Capture, conversation: Conversation): Promise<Usage | undefined> {
  const { repo, context } = capture;
  await settleWatch(capture, conversation);
  await finishInterrupted(capture, conversation);
  const from = await underOwnRules(repo, transcriptsOf(conversation));
  return from.paths.length > 0 ? holdConversation(repo, context, from).usage : undefined;
}
