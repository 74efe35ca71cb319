import { failure } from "../errors.ts";
import { MAX_SESSION_BYTES } from "./limits.ts";

const NEWLINE = 0x0a;
const FIRST_BUFFER_BYTES = 64 * 1024;

/** Some events as JSON Lines. The bytes are good only until the next batch is asked for. */
export interface Batch {
  readonly bytes: Uint8Array;
  readonly events: number;
}

/** Joins lines into batches of at most `limit` bytes. A longer line is a batch of its own. */
export function* batchesOf(lines: Iterable<Uint8Array>, limit: number): Generator<Batch> {
  let buffer = new Uint8Array(FIRST_BUFFER_BYTES);
  let size = 0;
  let events = 0;
  for (const line of lines) {
    if (line.length >= MAX_SESSION_BYTES) {
      throw failure(
        `one event is over ${MAX_SESSION_BYTES / 1e6} MB, which no Point can hold`,
        "save a copy of the transcript without that line",
      );
    }
    if (events > 0 && size + line.length >= limit) {
      yield { bytes: buffer.subarray(0, size), events };
      size = events = 0;
    }
    if (size + line.length >= buffer.length) {
      // Pages that are never written cost nothing, so one step to the full size is the cheapest.
      const grown = new Uint8Array(Math.max(limit, line.length + 1));
      grown.set(buffer.subarray(0, size));
      buffer = grown;
    }
    buffer.set(line, size);
    size += line.length;
    buffer[size++] = NEWLINE;
    events++;
  }
  if (events > 0) yield { bytes: buffer.subarray(0, size), events };
}
