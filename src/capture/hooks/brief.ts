import { markResumed } from "../../harness/resumed.ts";
import { type Capture, type Conversation, noteConversation } from "../conversation.ts";
import { WIRING } from "../wiring.ts";
import type { Answer } from "./agent.ts";
import type { Payload } from "./payload.ts";

/** Gives the agent its context. One that is briefed at a prompt hears the whole of it only once. */
export async function brief(
  capture: Capture,
  conversation: Conversation,
  { source, hook_event_name: hookEventName }: Payload,
): Promise<Answer> {
  const { briefAt, runsGitHooks } = WIRING[conversation.agent];
  const parts = runsGitHooks ? [] : [trailerRequest(capture, conversation)];
  if (briefAt === "start" || !conversation.briefed) {
    const { startContext } = await import("./context.ts");
    parts.push(...await startContext(capture, conversation, source));
  }
  if (!conversation.briefed) noteConversation(capture, conversation, { briefed: true });
  if (parts.length === 0) return undefined;
  const additionalContext = markResumed(parts.join("\n\n"));
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

/** For an agent whose shell runs no git hooks. */
function trailerRequest({ config }: Capture, { id }: Conversation): string {
  return "End the message of every git commit that you make with this trailer, for instance " +
    `with \`git commit --trailer "Session: ${id}"\`:\nSession: ${id}` +
    (config.key ? "\nRun `git push` in a shell call of its own, after the commit's." : "");
}
