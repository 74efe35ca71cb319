import type { Context } from "../../context.ts";
import { stat } from "../../files.ts";
import { subagentTranscripts } from "../../harness/live.ts";
import type { Transcripts } from "../../point/transcripts.ts";
import type { Conversation } from "../conversation.ts";

/** The conversation's files as they are now: its own, then its sub-agents'. */
export function transcriptsOf(
  conversation: Conversation,
  context: Context,
): Omit<Transcripts, "paths"> & { readonly paths: string[] } {
  const { agent, session, path } = conversation;
  const paths = stat(path) ? [path, ...subagentTranscripts(conversation, context.env)] : [];
  return { agent, session, paths };
}
