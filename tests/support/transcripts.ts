// Transcripts in each agent's own shape, bookkeeping included, composed for tests and benchmarks.
import type { Format } from "../../src/harness/adapter.ts";

/** A prompt, one shell call with its output, and a reply. */
export interface Exchange {
  readonly prompt: string;
  readonly command: string;
  readonly output: string;
  readonly reply: string;
}

export const SESSION = "5e551011-0000-4000-8000-000000000001";

/** What each model response reports. A turn has two. */
export const RESPONSE_USAGE = { input: 140, cached: 40, output: 20 };

const timestamp = "2026-08-11T00:00:00.000Z";

/** The lines that a transcript starts with. */
export function opening(format: Format, session = SESSION, cwd = "/project"): string {
  return lines(
    {
      claude: [{ type: "mode", mode: "normal", sessionId: session }],
      codex: [{
        timestamp,
        type: "session_meta",
        payload: { id: session, session_id: session, cwd },
      }],
      gemini: [{ sessionId: session, projectHash: "0".repeat(64), startTime: timestamp }],
      plain: [],
    }[format],
  );
}

/** The lines of turn `n`. */
export function turn(
  format: Format,
  n: number,
  said: Partial<Exchange> = {},
  session = SESSION,
): string {
  const exchange = {
    prompt: `Prompt ${n}`,
    command: `make step${n}`,
    output: `Output ${n}`,
    reply: `Reply ${n}`,
    ...said,
  };
  const id = (part: number) => `${session.slice(0, 24)}${String(n * 10 + part).padStart(12, "0")}`;
  return lines({ claude, codex, gemini, plain }[format](exchange, id, session));
}

function lines(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

type Ids = (part: number) => string;

function claude({ prompt, command, output, reply }: Exchange, id: Ids, sessionId: string) {
  const usage = { input_tokens: 100, cache_read_input_tokens: 40, output_tokens: 20 };
  const record = (part: number, type: string, message: object) => (
    { parentUuid: id(part - 1), type, message, uuid: id(part), timestamp, sessionId }
  );
  const user = (part: number, content: unknown) => record(part, "user", { role: "user", content });
  const assistant = (part: number, response: number, block: object) =>
    record(part, "assistant", { id: id(response), model: "model", content: [block], usage });
  return [
    user(1, prompt),
    { type: "api-request-blob", sessionId, message: { role: "user", content: prompt } },
    assistant(2, 2, { type: "text", text: "On it." }),
    assistant(3, 2, { type: "tool_use", id: id(9), name: "Bash", input: { command } }),
    user(4, [{ type: "tool_result", tool_use_id: id(9), content: output }]),
    assistant(5, 5, { type: "text", text: reply }),
  ];
}

function codex({ prompt, command, output, reply }: Exchange, id: Ids) {
  const item = (part: number, payload: object) => (
    { timestamp, type: "response_item", payload: { id: id(part), ...payload } }
  );
  const message = (part: number, role: string, text: string) =>
    item(part, { type: "message", role, content: [{ type: "input_text", text }] });
  const usage = { input_tokens: 140, cached_input_tokens: 40, output_tokens: 20 };
  const spent = (part: number) => (
    { timestamp, type: "token_usage_record", payload: { response_id: id(part), usage } }
  );
  const call = {
    name: "exec_command",
    call_id: id(9),
    arguments: JSON.stringify({ cmd: command }),
  };
  return [
    message(0, "developer", "Standing instructions"),
    message(1, "user", prompt),
    { timestamp, type: "event_msg", payload: { type: "user_message", message: prompt } },
    message(2, "assistant", "On it."),
    item(3, { type: "function_call", ...call }),
    spent(2),
    item(4, { type: "function_call_output", call_id: id(9), output }),
    message(5, "assistant", reply),
    spent(5),
  ];
}

function gemini({ prompt, command, output, reply }: Exchange, id: Ids) {
  const tokens = { input: 140, cached: 40, output: 15, thoughts: 5 };
  const said = (part: number, content: string) => (
    { id: id(part), timestamp, type: "gemini", content, tokens, model: "model" }
  );
  const call = { id: id(9), name: "run_shell_command", args: { command } };
  const result = [{ functionResponse: { id: id(9), response: { output } } }];
  const updated = { $set: { lastUpdated: timestamp } };
  return [
    { id: id(1), timestamp, type: "user", content: [{ text: prompt }] },
    updated,
    said(2, "On it."),
    updated,
    { ...said(2, "On it."), toolCalls: [{ ...call, status: "scheduled" }] },
    { ...said(2, "On it."), toolCalls: [{ ...call, status: "success", result }] },
    { id: id(4), timestamp, type: "user", content: result },
    said(5, reply),
    updated,
  ];
}

function plain({ prompt, command, output, reply }: Exchange) {
  return [
    { role: "user", text: prompt },
    { role: "assistant", text: "On it." },
    { type: "tool_call", name: "shell", input: { command } },
    { type: "tool_result", output },
    { role: "assistant", text: reply },
  ];
}
