import { resolve } from "pathe";
import { decode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { stat } from "../files.ts";
import type { Agent, LiveTranscript } from "../harness/adapter.ts";
import { digestOf } from "../harness/ids.ts";
import { readTranscript } from "../harness/read.ts";
import { viewEvent } from "../harness/view.ts";
import { once } from "../once.ts";
import { defaultScanner, type Scanner } from "../secrets/scanner.ts";
import type { Catalog } from "./catalog.ts";
import { eventOn, type PointEvent } from "./events.ts";
import type { PointSummary } from "./read.ts";

/** Where a conversation is read from. */
export interface Transcripts {
  /** The main transcript first. Bytes are what was piped in. */
  readonly paths: readonly (string | Uint8Array)[];
  /** Set if that is where its agent keeps it. Those of its sub-agents are then read too. */
  readonly live?: LiveTranscript;
  /** These two stand in for what the main transcript says of itself. */
  readonly agent?: string;
  readonly session?: string;
  /** Set if the repository has secret rules of its own. */
  readonly scanner?: Scanner;
}

/** Which conversation some transcripts are. */
export interface Identified {
  /** The same for as long as it is the same conversation. */
  readonly key: string;
  readonly agent: string;
  readonly session: string;
  /** The Points, under other sessions, that may hold some of its events. */
  relatives(catalog: Catalog): PointSummary[];
}

/** How much earlier than its first event a Point that holds it could be dated. */
const CLOCK_SLACK_MS = 60_000;

/** An agent's own conversation, whose transcript may not exist yet. */
export function transcriptsOf({ agent, session, path }: LiveTranscript): Transcripts {
  if (!stat(path)) return { agent, session, paths: [] };
  return { agent, session, paths: [path], live: { agent, session, path } };
}

/** The name under which a transcript's cursor is kept. */
export function cursorName(path: string | Uint8Array, context: Context): string {
  return typeof path === "string" ? resolve(context.cwd, path) : "-";
}

/** Tells which conversation this is, from the start of its main transcript. */
export function identify(transcripts: Transcripts, context: Context): Identified {
  const [main] = transcripts.paths;
  // A hook names the agent and the session, and then seldom needs the file's start.
  const start = once(() => main === undefined ? NO_START : startOf(main, context));
  const agent = clean(transcripts.agent || start().agent || "unknown");
  const given = transcripts.session || start().session;
  if (!given) return unnamed(agent, cursorName(main, context), start().firstEvent());
  const session = clean(given);
  return {
    key: digestOf(["session", session]),
    agent,
    session,
    // A fork of a Claude Code session starts with its parent's events, which keep their dates.
    relatives(catalog) {
      const time = start().agent === "claude" && viewEvent(start().firstEvent()).time;
      return time
        ? catalog.by("agent", agent, { after: new Date(Date.parse(time) - CLOCK_SLACK_MS) })
        : [];
    },
  };
}

/**
 * Plain events name no session. One is made of how the file starts and of where it is, and either
 * half is enough to know it again: the file may be copied, or lose its oldest lines.
 */
function unnamed(agent: string, path: string, first: PointEvent | undefined): Identified {
  const opening = digestOf(first ?? null);
  const place = path === "-" ? opening : digestOf(["path", path]);
  return {
    key: place,
    agent,
    session: `${opening}-${place}`,
    relatives: (catalog) => [opening, place].flatMap((half) => catalog.by("file", half)),
  };
}

interface Start {
  readonly agent: Agent | null;
  readonly session: string | null;
  firstEvent(): PointEvent | undefined;
}

const NO_START: Start = { agent: null, session: null, firstEvent: () => undefined };

function startOf(path: string | Uint8Array, context: Context): Start {
  const from = typeof path === "string" ? cursorName(path, context) : path;
  // The full reading that follows gives the warnings.
  const { format, session, events } = readTranscript(from, { warn() {} });
  const firstEvent = (): PointEvent | undefined => {
    for (const { line } of events) return eventOn(decode(line));
  };
  return { agent: format === "plain" ? null : format, session, firstEvent };
}

function clean(name: string): string {
  return defaultScanner.maskJson(JSON.stringify({ session_id: name })).count
    ? digestOf(name)
    : name;
}
