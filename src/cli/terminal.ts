import { concat, decode, encode } from "../bytes.ts";
import type { Env } from "../context.ts";
import { failure } from "../errors.ts";
import { pause } from "../files.ts";
import { formatJson, type JsonList, jsonList } from "../json.ts";
import { escapeControls, escapeJson, render } from "./style.ts";

/** Where a command's text goes. Whatever users wrote is shown as text, never obeyed as codes. */
export interface Terminal {
  /** Whether a person, rather than a program, is reading the results. */
  readonly interactive: boolean;
  /** Prints a result on stdout, and ends the line. */
  print(text: string): void;
  /** Prints a value as JSON. */
  json(value: unknown): void;
  /** Prints a JSON list as its items come. */
  jsonList(): JsonList;
  /** Prints `value` as JSON if `asJson`, and otherwise what `describe` makes of it. */
  show<T>(value: T, asJson: boolean, describe: (value: T) => string): void;
  /** Writes data on stdout. It is exact in a pipe or file, and made safe only on a terminal. */
  write(data: string | Uint8Array): void;
  /** Tells the user something on stderr, and ends the line. */
  note(text: string): void;
  /** All of stdin, or an error past `limit` bytes. */
  input(limit?: number): Promise<Uint8Array>;
  /** Asks a yes-or-no question. `undefined` where there is no terminal to ask on. */
  confirm(question: string): boolean | undefined;
}

const DEFAULT_INPUT_LIMIT = 256 * 1024 * 1024;

/** This process's own three streams. */
export function processTerminal(env: Env): Terminal {
  const interactive = Deno.stdout.isTerminal();
  const colour = !env.NO_COLOR && env.TERM !== "dumb";
  const lined = (text: string): string => text.endsWith("\n") ? text : `${text}\n`;
  const print = (text: string): void =>
    send(Deno.stdout, render(lined(text), colour && interactive));
  const json = (value: unknown): void => sendJson(formatJson(value));
  return {
    interactive,
    print,
    json,
    jsonList: () => jsonList(sendJson),
    show: (value, asJson, describe) => asJson ? json(value) : print(describe(value)),
    write: (data) => {
      if (!interactive) return send(Deno.stdout, data);
      send(Deno.stdout, escapeControls(typeof data === "string" ? data : decode(data)));
    },
    note: (text) => send(Deno.stderr, render(lined(text), colour && Deno.stderr.isTerminal())),
    input: readInput,
    confirm: (question) =>
      Deno.stdin.isTerminal() && interactive ? confirm(render(question, colour)) : undefined,
  };
}

/** Whoever was reading stdout has gone, as `head` does. The command ends there, quietly. */
export class ClosedOutput extends Error {}

function sendJson(text: string): void {
  const bytes = encode(text);
  // Of all ASCII only DEL is left to escape, and this tells far sooner than a search for the rest.
  const isPlain = bytes.length === text.length && !text.includes("\x7f");
  send(Deno.stdout, isPlain ? bytes : escapeJson(text));
}

function send(stream: typeof Deno.stdout, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  for (let written = 0; written < bytes.length;) {
    try {
      written += stream.writeSync(bytes.subarray(written));
    } catch (error) {
      if (error instanceof Deno.errors.WouldBlock) pause(1);
      else if (stream === Deno.stderr) return;
      else throw error instanceof Deno.errors.BrokenPipe ? new ClosedOutput() : error;
    }
  }
}

async function readInput(limit: number = DEFAULT_INPUT_LIMIT): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const buffer = new Uint8Array(64 * 1024);
  for (let size = 0, count; (count = await Deno.stdin.read(buffer)) !== null;) {
    size += count;
    if (size > limit) throw failure(`the input is over the limit of ${limit} bytes`, "send less");
    chunks.push(buffer.slice(0, count));
  }
  return concat(chunks);
}
