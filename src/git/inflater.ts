/**
 * One native inflater, used again and again. `inflateSync` builds a whole stream object for each
 * call, which costs several times more than inflating a typical pack entry. This drives the handle
 * beneath that object, as `inflateSync` does; the runtime is pinned, and the tests cover each outcome.
 */
import { nativeZlib } from "./bulk.ts";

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

const Z_SYNC_FLUSH = 2;
const Z_FINISH = 4;

let engine: Engine | undefined;
let fault: string | undefined;

/**
 * Inflates the zlib stream that `stored` starts with, and returns its length. The content must fill
 * all of `room` but the last byte, which is there to show a stream that is too long.
 */
export function inflateInto(stored: Uint8Array, room: Uint8Array): number {
  const { 0: unfilled, 1: unread } = run(Z_FINISH, stored, room);
  if (unfilled !== 1) throw new Error("an entry is not the size that it claims");
  return stored.length - unread;
}

/** Up to `count` bytes from the start of a zlib stream, which may be cut short. */
export function inflateFirst(stored: Uint8Array, count: number): Uint8Array {
  const room = new Uint8Array(count);
  return room.subarray(0, count - run(Z_SYNC_FLUSH, stored, room)[0]);
}

function run(flush: number, stored: Uint8Array, room: Uint8Array): Uint32Array {
  const { _handle: handle, _writeState: unused } = engine ??= createEngine();
  fault = undefined;
  handle.reset();
  handle.writeSync(flush, stored, 0, stored.length, room, 0, room.length);
  if (fault) throw new Error(fault);
  return unused;
}

function createEngine(): Engine {
  const created = nativeZlib().createInflate() as unknown as Engine;
  created._handle.onerror = (message) => fault = message;
  return created;
}
