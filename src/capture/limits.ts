/** The largest hook payload. One carries a prompt, or a tool's whole output. */
export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** What an agent is told at the start. Claude Code and Codex cut at 10,000 bytes, marks included. */
export const MAX_CONTEXT_BYTES = 9_300;

/** A longer prompt is cut in the signed session. Its Point holds all of it. */
export const MAX_PROMPT_BYTES = 16_000;

/** The agent's last reply is cut to this, as the session's summary. */
export const MAX_SUMMARY_BYTES = 4_000;

/** How long a commit may wait for Claude Code to write the call that made it. */
export const MAX_FLUSH_WAIT_MS = 500;

/** How many commits and checkouts are looked through after one of Gemini's shell calls. */
export const MAX_MOVES_A_CALL = 1_000;
