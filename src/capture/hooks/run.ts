import type { Context } from "../../context.ts";
import { misuse } from "../../errors.ts";
import type { Repository } from "../../git/repository.ts";
import { AGENTS } from "../../harness/adapter.ts";
import { readCaptureConfig } from "../config.ts";
import { recordFailure } from "../failures.ts";
import { type Answer, onAgentEvent } from "./agent.ts";
import { GIT_HANDLERS, type HookCall } from "./git.ts";

/** Runs an agent's hook or git's. A failure is told and kept, and never stops either of them. */
export async function runHook(
  repo: Repository,
  context: Context,
  hook: string,
  call: HookCall,
): Promise<Answer> {
  const agent = AGENTS.find((name) => name === hook);
  const gitHandler = Object.entries(GIT_HANDLERS).find(([name]) => name === hook)?.[1];
  if (!agent && !gitHandler) throw misuse(`there is no hook ${JSON.stringify(hook)}`);
  try {
    const config = readCaptureConfig(repo);
    if (!config) return undefined;
    const capture = { repo, config, context };
    if (!agent) return void await gitHandler?.(capture, call);
    return await onAgentEvent(capture, agent, await call.input());
  } catch (error) {
    const message = recordFailure(repo, hook, error);
    return agent ? { systemMessage: message } : void context.warn(message);
  }
}
