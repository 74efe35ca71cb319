import {
  Z_BUF_ERROR,
  Z_FINISH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit,
  zlibInflateReset,
  ZStream,
} from "pako";
import { once } from "../once.ts";
import { isBulk, nativeZlib } from "./bulk.ts";
import { copyOf } from "./pack/allocate.ts";

/**
 * Inflates a zlib stream until it ends or `room` is full, and throws if it is cut short before either.
 * Gives the unused output, then the unused input.
 */
export type Inflater = (stored: Uint8Array, room: Uint8Array) => ArrayLike<number>;

/** The most that `inflateStart` gives. */
export const MAX_START_BYTES = 8 * 1024;
const scratch = new Uint8Array(MAX_START_BYTES);

/**
 * Inflates the zlib stream that `stored` starts with, and returns its length. The content must fill
 * all of `room` but the last byte, which is there to show a stream that is too long.
 */
export function inflateInto(
  stored: Uint8Array,
  room: Uint8Array,
  inflater: Inflater = inflaterFor(room.length),
): number {
  const { 0: unfilled, 1: unread } = inflater(stored, room);
  if (unfilled !== 1) throw new Error("an entry is not the size that it claims");
  return stored.length - unread;
}

/** The first `count` bytes of a zlib stream. Fewer are all of it, and have passed its checksum. */
export function inflateStart(
  stored: Uint8Array,
  count: number,
  inflater: Inflater = inflaterFor(Math.min(count, stored.length)),
): Uint8Array {
  const { 0: unfilled } = inflater(stored, scratch.subarray(0, count));
  return copyOf(scratch.subarray(0, count - unfilled));
}

const portable = once(portableInflater);
const native = once(nativeInflater);

function inflaterFor(size: number): Inflater {
  return isBulk(size) ? native() : portable();
}

/** zlib in JavaScript, which costs nothing to load. */
export function portableInflater(): Inflater {
  const stream = new ZStream();
  zlibInflateInit(stream);
  return (stored, room) => {
    zlibInflateReset(stream);
    Object.assign(stream, { input: stored, next_in: 0, avail_in: stored.length });
    Object.assign(stream, { output: room, next_out: 0, avail_out: room.length });
    const status = zlibInflate(stream, Z_FINISH);
    if (status === Z_BUF_ERROR) {
      if (stream.avail_out > 0) throw new Error("unexpected end of file");
    } else if (status !== Z_OK && status !== Z_STREAM_END) {
      throw new Error(stream.msg || "the stream needs a dictionary");
    }
    return [stream.avail_out, stream.avail_in];
  };
}

interface Engine {
  readonly _handle: {
    onerror(message: string): void;
    reset(): void;
    writeSync(
      flush: number,
      input: Uint8Array,
      inputStart: number,
      inputLength: number,
      output: Uint8Array,
      outputStart: number,
      outputLength: number,
    ): void;
  };
  /** How much of the output, and of the input, the last write left unused. */
  readonly _writeState: Uint32Array;
}

/**
 * `inflateSync` builds a whole stream object for each call, which costs several times more than
 * inflating a typical pack entry. This drives the handle beneath that object, as `inflateSync` does;
 * the runtime is pinned, and the tests cover each outcome.
 */
export function nativeInflater(): Inflater {
  const { _handle: handle, _writeState: unused } = nativeZlib()
    .createInflate() as unknown as Engine;
  let fault: string | undefined;
  handle.onerror = (message) => fault = message;
  return (stored, room) => {
    fault = undefined;
    handle.reset();
    handle.writeSync(Z_FINISH, stored, 0, stored.length, room, 0, room.length);
    if (fault) throw new Error(fault);
    return unused;
  };
}
