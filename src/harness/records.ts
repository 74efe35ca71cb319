import { decode } from "../bytes.ts";
import { failure } from "../errors.ts";
import { type Fields, isFields, valueIn } from "./fields.ts";
import { MAX_DOCUMENT_BYTES, MAX_RECORD_DEPTH } from "./limits.ts";
import { linesOf, type Source } from "./source.ts";

/** How far a transcript has been read: in bytes, and in whole lines. */
export interface Position {
  offset: number;
  line: number;
}

/** A record, with its own bytes where they are one clean line; or text that is not a record. */
export type Entry =
  | { readonly record: Fields; readonly text: string; readonly bytes?: Uint8Array }
  | { readonly record?: undefined; readonly text: string; readonly line: number };

const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Where a document keeps its records, when it is an object. */
const LIST_FIELDS = ["messages", "events", "items"];

/** Whether the transcript is JSON laid out over many lines, rather than a record a line. */
export function isDocument(source: Source): boolean {
  const start = source.read(0, 256);
  if ((start[0] === 0xff && start[1] === 0xfe) || (start[0] === 0xfe && start[1] === 0xff)) {
    throw failure(`${source.name} is UTF-16`, "save it as UTF-8");
  }
  return /^\s*(\[\s*[{\]]|\{[ \t\r]*\n)/.test(decode(start));
}

/** The entries after a position, which moves past each. It stops before a half-written tail. */
export function* entriesOf(source: Source, position: Position): Generator<Entry> {
  if (position.offset === 0 && isDocument(source)) {
    const entries = documentEntries(source);
    if (entries) {
      position.offset = source.size;
      return yield* entries;
    }
    if (/^\s*[{[]\s*\n/.test(decode(source.read(0, 256)))) {
      throw failure(
        `${source.name} is laid out as one JSON document, but is cut short or is not valid JSON`,
        "if it is still being written, try again",
      );
    }
  }
  for (const { bytes, end, terminated } of linesOf(source, position.offset)) {
    const line = position.line + 1;
    const whole = parseRecord(trim(bytes));
    const { entries, rest } = whole ? { entries: [whole], rest: undefined } : splitRecords(bytes);
    yield* entries;
    if (rest?.length) {
      if (!terminated && source.live && isUnfinished(rest)) {
        position.offset = end - rest.length;
        return;
      }
      yield { text: decode(trim(rest)), line };
    }
    position.offset = end;
    if (terminated) position.line = line;
  }
}

function parseRecord(bytes: Uint8Array): Entry | undefined {
  if (bytes[0] !== OPEN_OBJECT) return undefined;
  const text = decode(bytes);
  const record = valueIn(text, MAX_RECORD_DEPTH);
  if (!isFields(record)) return undefined;
  // Bytes that are not UTF-8 were replaced in decoding, and must not be stored as they are.
  return text.includes("\ufffd") ? { record, text } : { record, text, bytes };
}

/** The records at the start of a line where several run together, and what follows them. */
function splitRecords(bytes: Uint8Array): { entries: Entry[]; rest: Uint8Array } {
  const entries: Entry[] = [];
  let rest = trimStart(bytes);
  while (true) {
    const length = valueLength(rest);
    const entry = length === undefined ? undefined : parseRecord(rest.subarray(0, length));
    if (!entry) return { entries, rest };
    entries.push(entry);
    rest = trimStart(rest.subarray(length));
  }
}

function isUnfinished(bytes: Uint8Array): boolean {
  return bytes[0] === OPEN_OBJECT && valueLength(bytes) === undefined;
}

/** The records of a whole document, or of several one after another. Nothing if it is broken. */
function documentEntries(source: Source): Entry[] | undefined {
  if (source.size > MAX_DOCUMENT_BYTES) {
    throw failure(
      `${source.name} is one JSON document of over ${MAX_DOCUMENT_BYTES / 1e6} MB`,
      "convert it to JSON Lines, a record a line",
    );
  }
  const values: unknown[] = [];
  for (let rest = trim(source.read(0, source.size)); rest.length > 0;) {
    const length = valueLength(rest);
    if (length === undefined) return undefined;
    const value = valueIn(decode(rest.subarray(0, length)), MAX_RECORD_DEPTH);
    if (value === undefined) return undefined;
    values.push(value);
    rest = trimStart(rest.subarray(length));
  }
  return values.flatMap(unwrap).map((value) => {
    const record = isFields(value) ? value : { value };
    return { record, text: JSON.stringify(record) };
  });
}

function unwrap(document: unknown): unknown[] {
  if (!isFields(document)) return [document].flat();
  const field = LIST_FIELDS.find((name) => Array.isArray(document[name]));
  if (field === undefined || "id" in document) return [document];
  const { [field]: list, ...header } = document;
  return [Object.keys(header).length > 0 ? [header] : [], list].flat();
}

/** How long the object or list at the start is, going by its brackets alone. */
function valueLength(bytes: Uint8Array): number | undefined {
  if (bytes[0] !== OPEN_OBJECT && bytes[0] !== OPEN_LIST) return undefined;
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) quoted = !quoted;
    else if (quoted) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --depth === 0) return at + 1;
  }
  return undefined;
}

/** Drops a byte order mark, white space and the zeros that a crash can leave. */
function trimStart(bytes: Uint8Array): Uint8Array {
  let start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  while (bytes[start] <= SPACE) start++;
  return start === 0 ? bytes : bytes.subarray(start);
}

function trim(bytes: Uint8Array): Uint8Array {
  let end = bytes.length;
  while (bytes[end - 1] <= SPACE) end--;
  return trimStart(end === bytes.length ? bytes : bytes.subarray(0, end));
}
