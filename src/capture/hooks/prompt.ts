import type { Capture, Conversation } from "../conversation.ts";
import { recordFailure } from "../failures.ts";
import { restoreGitHooks } from "../setup/restore.ts";
import { signed } from "../signed/load.ts";
import { WIRING } from "../wiring.ts";
import type { Answer } from "./agent.ts";
import { brief } from "./brief.ts";
import type { Payload } from "./payload.ts";
import { settleWatch } from "./shell.ts";
import { finishInterrupted } from "./ticket.ts";

/** A turn begins. */
export async function prompted(
  capture: Capture,
  conversation: Conversation,
  payload: Payload,
): Promise<Answer> {
  const answer = WIRING[conversation.agent].briefAt === "prompt"
    ? await brief(capture, conversation, payload)
    : undefined;
  try {
    restoreGitHooks(capture);
    // The last turn may have been cut short.
    await settleWatch(capture, conversation);
    await finishInterrupted(capture, conversation);
    await (await signed(capture))?.prompted(capture, conversation, payload.prompt ?? "");
    return answer;
  } catch (error) {
    // A key that may not write is when the agent most needs its context.
    return { ...answer, systemMessage: recordFailure(capture.repo, conversation.agent, error) };
  }
}
