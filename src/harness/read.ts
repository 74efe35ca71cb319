import { encode } from "../bytes.ts";
import { failure } from "../errors.ts";
import { type Agent, AGENTS, type Format, type Kept } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { countResponse, type Cursor, NO_USAGE } from "./cursor.ts";
import { enclose } from "./envelope.ts";
import type { Fields } from "./fields.ts";
import { makeId } from "./ids.ts";
import { entriesOf, isDocument } from "./records.ts";
import { mayHoldResumed, RESUMED_FIELD, withoutResumed } from "./resumed.ts";
import { fingerprint, openSource, type Source } from "./source.ts";

/** How many records may pass before one shows which agent wrote the transcript. */
const RECORDS_TO_RECOGNISE = 20;
const WARNINGS_SHOWN = 10;

/** An event as a Point stores it, secrets aside: a JSON object with a string `id`. */
export interface TranscriptEvent {
  readonly id: string;
  /** The JSON, on one line, with no newline. */
  readonly line: Uint8Array;
}

/** One pass over the part of a transcript that is new. */
export interface Reading {
  readonly format: Format;
  /** The agent's id for the conversation. */
  readonly session: string | null;
  /** No cursor was given, or the file was rewritten: the events may include some already stored. */
  readonly fromStart: boolean;
  /** Read from the file as they are asked for, once. */
  readonly events: Iterable<TranscriptEvent>;
  /** Where to start next time. Ask once the events have run out. */
  cursor(): Cursor;
}

/** Where to start, and who hears of lines that are not records. */
export interface ReadOptions {
  readonly cursor?: Cursor;
  warn(message: string): void;
}

/** Reads a transcript, known by its content, from a path or from the bytes of a pipe. */
export function readTranscript(from: string | Uint8Array, options: ReadOptions): Reading {
  const source = openSource(from);
  const resumes = options.cursor !== undefined && stillHolds(options.cursor, source);
  const cursor = resumes ? structuredClone(options.cursor) : startOf(source);
  return {
    format: cursor.format,
    session: cursor.session,
    fromStart: !resumes,
    events: eventsOf(source, cursor, options.warn),
    cursor: () => ({ ...cursor, fingerprint: fingerprint(source, cursor.offset) }),
  };
}

function stillHolds(cursor: Cursor, source: Source): boolean {
  if (cursor.offset === 0 || cursor.offset > source.size) return false;
  // A document grows in its middle, and a young file may not yet have shown who is writing it.
  if (isDocument(source)) return false;
  const undecided = cursor.session === null && cursor.line < RECORDS_TO_RECOGNISE;
  if (undecided && startOf(source).format !== cursor.format) return false;
  return cursor.fingerprint === fingerprint(source, cursor.offset);
}

function startOf(source: Source): Cursor {
  let agent: Agent | undefined;
  let session: string | undefined;
  for (const record of recordsOf(source).take(RECORDS_TO_RECOGNISE)) {
    agent ??= AGENTS.find((name) => ADAPTERS[name].recognises(record));
    session = agent && ADAPTERS[agent].sessionOf(record);
    if (session !== undefined) break;
  }
  return {
    version: 1,
    format: agent ?? "plain",
    session: session ?? null,
    offset: 0,
    line: 0,
    fingerprint: "",
    ids: { made: 0, repeats: {} },
    memo: {},
    usage: NO_USAGE,
    lastResponse: null,
  };
}

/** A file with lines but no record was named by mistake, and could be anything: a key, a `.env`. */
function* recordsOf(source: Source): Generator<Fields> {
  let [records, lines] = [0, 0];
  for (const { record } of entriesOf(source, { offset: 0, line: 0 })) {
    lines++;
    if (!record) continue;
    records++;
    yield record;
  }
  if (records > 0 || lines === 0) return;
  throw failure(
    `${source.name} is not a transcript: none of its lines is a JSON object`,
    "name a Claude Code, Codex or Gemini CLI transcript, or JSON Lines of event objects",
  );
}

function* eventsOf(
  source: Source,
  cursor: Cursor,
  warn: ReadOptions["warn"],
): Generator<TranscriptEvent> {
  const adapter = ADAPTERS[cursor.format];
  const sieve = adapter.sieve(cursor.memo);
  let broken = 0;
  let lastBroken = 0;
  for (const entry of entriesOf(source, cursor)) {
    if (!entry.record) {
      for (const kept of sieve.flush?.() ?? []) yield eventOf(kept, cursor);
      if (++broken <= WARNINGS_SHOWN) {
        warn(`line ${entry.line} of ${source.name} is not a JSON object; it is kept as text`);
      } else lastBroken = entry.line;
      const id = makeId(entry.text, cursor.ids);
      yield { id, line: encode(JSON.stringify({ id, type: "unparsed", text: entry.text })) };
      continue;
    }
    if (entry.record[RESUMED_FIELD] === true) continue;
    const usage = adapter.usageOf(entry.record);
    if (usage) countResponse(cursor, usage);
    const record = mayHoldResumed(entry.text)
      ? withoutResumed(entry.text, adapter.view(entry.record).some(({ kind }) => kind === "prompt"))
      : entry.record;
    for (const kept of sieve.take(record)) {
      yield eventOf(kept, cursor, kept.record === entry.record ? entry.bytes : undefined);
    }
  }
  for (const kept of sieve.flush?.() ?? []) yield eventOf(kept, cursor);
  cursor.memo = sieve.memo?.() ?? {};
  if (lastBroken) warn(`so are ${broken - WARNINGS_SHOWN} more lines, up to line ${lastBroken}`);
  if (cursor.offset < source.size) {
    warn(`line ${cursor.line + 1} of ${source.name} is half written; it waits for the next save`);
  }
}

/** An agent's record goes whole into an envelope. A plain event is its own, and only needs an id. */
function eventOf(kept: Kept, cursor: Cursor, bytes?: Uint8Array): TranscriptEvent {
  const id = kept.id ?? makeId(kept.record, cursor.ids);
  if (cursor.format === "plain" && kept.id === undefined) {
    const { id: given, ...fields } = kept.record;
    return { id, line: encode(JSON.stringify({ id, given_id: given, ...fields })) };
  }
  const json = bytes ?? encode(JSON.stringify(kept.record));
  if (cursor.format === "plain") return { id, line: json };
  const open = `{"id":${JSON.stringify(id)},"agent":"${cursor.format}","record":`;
  return { id, line: enclose(open, json) };
}
