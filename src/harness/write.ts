import { dirname, normalize } from "pathe";
import type { Context } from "../context.ts";
import type { Agent, Message } from "./adapter.ts";
import { ARCHIVES } from "./live.ts";
import { RESUMED_FIELD } from "./resumed.ts";

/** A conversation that an agent can open. */
export interface WrittenTranscript {
  readonly agent: Agent;
  readonly session: string;
  readonly path: string;
  /** The program and arguments that open it, from the same folder. */
  readonly command: readonly string[];
}

/**
 * Writes the messages as a new conversation of the agent's, started in the current folder. Its
 * records are marked, so a later capture of that conversation stores only what follows them.
 */
export function writeTranscript(
  agent: Agent,
  messages: readonly Message[],
  context: Pick<Context, "cwd" | "env" | "now">,
): WrittenTranscript {
  const session = crypto.randomUUID();
  const { path, records, command } = ARCHIVES[agent].compose({
    session,
    cwd: normalize(context.cwd),
    time: context.now(),
    messages: alternating(messages),
  }, context.env);
  const lines = records.map((record) => JSON.stringify({ ...record, [RESUMED_FIELD]: true }));
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, `${lines.join("\n")}\n`, { createNew: true, mode: 0o600 });
  return { agent, session, path, command };
}

/** Models want turns that start with the user, alternate, and leave the user to speak next. */
function alternating(messages: readonly Message[]): Message[] {
  const turns: Message[] = [];
  for (const { role, text } of messages.filter((message) => message.text.trim() !== "")) {
    const earlier = turns.at(-1)?.role === role ? `${turns.pop()?.text}\n\n` : "";
    turns.push({ role, text: earlier + text });
  }
  if (turns[0]?.role !== "user") turns.unshift({ role: "user", text: "(The work so far.)" });
  if (turns.at(-1)?.role === "user") turns.push({ role: "assistant", text: "(No reply yet.)" });
  return turns;
}
