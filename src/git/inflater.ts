import {
  Z_BUF_ERROR,
  Z_FINISH,
  type Z_FlushMode,
  Z_OK,
  Z_STREAM_END,
  Z_SYNC_FLUSH,
  zlibInflate,
  zlibInflateInit,
  zlibInflateReset,
  ZStream,
} from "pako";
import { once } from "../once.ts";
import { isBulk, nativeZlib } from "./bulk.ts";

/** One call of zlib's `inflate` on a fresh stream. Gives the unused output, then the unused input. */
export type Inflater = (
  flush: Z_FlushMode,
  stored: Uint8Array,
  room: Uint8Array,
) => ArrayLike<number>;

/**
 * Inflates the zlib stream that `stored` starts with, and returns its length. The content must fill
 * all of `room` but the last byte, which is there to show a stream that is too long.
 */
export function inflateInto(
  stored: Uint8Array,
  room: Uint8Array,
  inflater: Inflater = inflaterFor(room),
): number {
  const { 0: unfilled, 1: unread } = inflater(Z_FINISH, stored, room);
  if (unfilled !== 1) throw new Error("an entry is not the size that it claims");
  return stored.length - unread;
}

/** The first 32 bytes of a zlib stream, which may be cut short. Any header of git's is within them. */
export function inflateStart(stored: Uint8Array, inflater?: Inflater): Uint8Array {
  const room = new Uint8Array(32);
  const { 0: unfilled } = (inflater ?? inflaterFor(room))(Z_SYNC_FLUSH, stored, room);
  return room.subarray(0, room.length - unfilled);
}

const portable = once(portableInflater);
const native = once(nativeInflater);

function inflaterFor(room: Uint8Array): Inflater {
  return isBulk(room.length) ? native() : portable();
}

/** zlib in JavaScript, which costs nothing to load. */
export function portableInflater(): Inflater {
  const stream = new ZStream();
  zlibInflateInit(stream);
  return (flush, stored, room) => {
    zlibInflateReset(stream);
    Object.assign(stream, { input: stored, next_in: 0, avail_in: stored.length });
    Object.assign(stream, { output: room, next_out: 0, avail_out: room.length });
    const status = zlibInflate(stream, flush);
    if (status === Z_BUF_ERROR) {
      if (flush === Z_FINISH && stream.avail_out > 0) throw new Error("unexpected end of file");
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
  return (flush, stored, room) => {
    fault = undefined;
    handle.reset();
    handle.writeSync(flush, stored, 0, stored.length, room, 0, room.length);
    if (fault) throw new Error(fault);
    return unused;
  };
}
