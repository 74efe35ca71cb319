import type { Env } from "../context.ts";
import type { Fields } from "./fields.ts";

/** The coding agents whose own transcripts Waymark reads and writes. */
export const AGENTS = ["claude", "codex", "gemini"] as const;
export type Agent = typeof AGENTS[number];

/** How a transcript is written: by one of the agents, or as plain JSON Lines of events. */
export type Format = Agent | "plain";

/** Tokens spent. `input` includes `cached`, and `output` includes reasoning. */
export interface Usage {
  readonly input: number;
  readonly cached: number;
  readonly output: number;
}

/** What one model response cost. Records may repeat it: count the last for each `response`. */
export interface ResponseUsage extends Usage {
  readonly response: string;
  readonly model: string | null;
}

/** One thing that happened in a conversation, in terms that every agent shares. */
export type Item =
  /** `summary` stands in for compacted history; `note` is text that neither side typed. */
  | { readonly kind: "prompt" | "reply" | "thinking" | "summary" | "note"; readonly text: string }
  /** `text` is the command of a shell call, else the arguments. */
  | { readonly kind: "call"; readonly call: string; readonly tool: string; readonly text: string }
  | {
    readonly kind: "result";
    readonly call: string;
    readonly failed: boolean;
    readonly text: string;
  }
  | { readonly kind: "usage" } & ResponseUsage;

/** A record worth keeping, with the id that its agent gave it, if any. */
export interface Kept {
  readonly id: string | undefined;
  readonly record: Fields;
}

/** Picks the conversation out of a transcript's records, which it is given in order. */
export interface Sieve {
  /** What to keep now. Returning the very record that was given saves serialising it again. */
  take(record: Fields): Kept[];
  /** What was held back in case a later record revised it. */
  flush?(): Kept[];
  /** What the next reading needs in order to carry on. It is stored, so it holds no text. */
  memo?(): Fields;
}

/** Reads one format of transcript. */
export interface Adapter {
  /** Whether only this format would hold the record. */
  recognises(record: Fields): boolean;
  /** The conversation's id, if the record gives it. */
  sessionOf(record: Fields): string | undefined;
  sieve(memo: Fields): Sieve;
  view(record: Fields): Item[];
  usageOf(record: Fields): ResponseUsage | undefined;
}

/** An agent's conversation, and the file that it is being written to. */
export interface LiveTranscript {
  readonly agent: Agent;
  readonly session: string;
  readonly path: string;
}

/** One side's turn in a conversation that is handed to an agent. */
export interface Message {
  readonly role: "user" | "assistant";
  readonly text: string;
}

/** A conversation to be written where an agent will find it. */
export interface Handover {
  readonly session: string;
  readonly cwd: string;
  readonly time: Date;
  readonly messages: readonly Message[];
}

/** An earlier look for a conversation's sub-agents. */
export interface Look {
  /** When it was, in milliseconds. */
  readonly at: number;
  /** The transcripts that it found, and perhaps others. */
  readonly paths: readonly string[];
}

/** Knows where one agent keeps its transcripts. */
export interface Archive {
  /** The conversation whose shell has this environment. */
  running(cwd: string, env: Env): LiveTranscript | undefined;
  /** The newest conversation that was started in one of the folders. */
  newest(folders: readonly string[], env: Env): LiveTranscript | undefined;
  /** The transcripts of a conversation's sub-agents. */
  children(live: LiveTranscript, env: Env, earlier?: Look): string[];
  /** The file that makes the conversation resumable, and the command that opens it. */
  compose(handover: Handover, env: Env): {
    readonly path: string;
    readonly records: readonly Fields[];
    readonly command: readonly string[];
  };
}
