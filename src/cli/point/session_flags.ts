import { type Flag, text } from "../flags.ts";
import type { Terminal } from "../terminal.ts";

/** The flags that `save` and `_prepare-commit` share. */
export const conversationFlags: Record<"title" | "agent" | "sessionId", Flag<string | undefined>> =
  {
    title: text("TEXT", "The Point's title (default: the first new prompt)"),
    agent: text("NAME", "The agent to record (default: known from the transcript)"),
    sessionId: text("ID", "The agent's id for the conversation (default: from the transcript)"),
  };

export const sessionFlag: Flag<string | undefined> = text(
  "FILE",
  "A Claude Code, Codex or Gemini transcript, or JSON Lines of events; - is stdin",
);

/** What `--session` names: a path, or what is on stdin. */
export async function transcriptOf(file: string, terminal: Terminal): Promise<string | Uint8Array> {
  return file === "-" ? await terminal.input() : file;
}
