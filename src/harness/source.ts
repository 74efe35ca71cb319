import { checksum, concat } from "../bytes.ts";
import { failure, misuse, notFound } from "../errors.ts";
import { readAt, stat } from "../files.ts";
import { MAX_LINE_BYTES } from "./limits.ts";

const NEWLINE = 0x0a;
const FIRST_CHUNK_BYTES = 16 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const FINGERPRINT_BYTES = 2048;

/** A transcript's bytes, up to the size it had when it was opened: a live file keeps growing. */
export interface Source {
  readonly name: string;
  readonly size: number;
  /** Whether more may be written, so that a broken last record may yet be completed. */
  readonly live: boolean;
  read(offset: number, length: number): Uint8Array;
}

/** A line without its newline. `end` is where the next starts. */
export interface Line {
  readonly bytes: Uint8Array;
  readonly end: number;
  readonly terminated: boolean;
}

/** The file at a path, or bytes that were read from a pipe. */
export function openSource(from: string | Uint8Array): Source {
  if (typeof from !== "string") {
    const read = (offset: number, length: number) => from.subarray(offset, offset + length);
    return { name: "standard input", size: from.length, live: false, read };
  }
  const size = sizeOf(from);
  const read = (offset: number, length: number) =>
    readRange(from, offset, Math.min(length, size - offset));
  return { name: from, size, live: true, read };
}

function sizeOf(path: string): number {
  const info = stat(path);
  if (!info) throw notFound(`there is no transcript at ${path}`, "check the path");
  if (info.isFile) return info.size;
  throw misuse(`${path} is not a file`, "name a transcript file, or pipe one in as `-`");
}

function readRange(path: string, offset: number, length: number): Uint8Array {
  using file = Deno.openSync(path);
  const bytes = readAt(file, offset, length);
  if (bytes.length < length) throw failure(`${path} shrank while it was being read`, "try again");
  return bytes;
}

/** Tells whether the bytes before an offset are still the same, from their two ends. */
export function fingerprint(source: Source, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const ends = concat([source.read(0, length), source.read(offset - length, length)]);
  return checksum(ends).toString(16);
}

/** The lines from an offset on. */
export function* linesOf(source: Source, offset: number): Generator<Line> {
  let pieces: Uint8Array[] = [];
  let lineStart = offset;
  let chunkBytes = FIRST_CHUNK_BYTES;
  while (offset < source.size) {
    const chunk = source.read(offset, chunkBytes);
    chunkBytes = Math.min(chunkBytes * 4, CHUNK_BYTES);
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
      const last = chunk.subarray(start, at);
      const bytes = pieces.length === 0 ? last : concat([...pieces, last]);
      pieces = [];
      start = at + 1;
      lineStart = offset + start;
      yield { bytes, end: lineStart, terminated: true };
    }
    pieces.push(chunk.subarray(start));
    offset += chunk.length;
    if (offset - lineStart > MAX_LINE_BYTES) {
      throw failure(
        `${source.name} has a line of over ${MAX_LINE_BYTES / 1e6} MB, at byte ${lineStart}`,
        "save a copy of the transcript without that line",
      );
    }
  }
  if (lineStart < offset) yield { bytes: concat(pieces), end: offset, terminated: false };
}
