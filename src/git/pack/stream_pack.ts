import { concat } from "../../bytes.ts";
import { createHasher } from "../hash.ts";
import type { ObjectStore } from "../objects/store.ts";
import { encodeEntries, lengthOf, type Piece, type Span } from "./entries.ts";
import { encodePackHeader } from "./header.ts";
import { Pace } from "./pace.ts";
import type { Planned } from "./plan.ts";
import { CHUNK_BYTES, chunksOf } from "./stored_bytes.ts";

/** A shorter span is cheaper to gather with its neighbours than to send alone. */
const LONG_SPAN = 32 * 1024;

export interface StreamOptions {
  readonly offsetDeltas?: boolean;
  /** Is shown all of the pack as a few pieces, mostly spans: enough to send it again. */
  onPiece?(piece: Piece): void;
}

/** A planned pack as bytes for the wire. */
export async function* streamPack(
  objects: ObjectStore,
  plan: readonly Planned[],
  { offsetDeltas = true, onPiece }: StreamOptions = {},
): AsyncGenerator<Uint8Array> {
  const pace = new Pace();
  const hasher = createHasher(objects.hash, plan.length * 256);
  const entries = encodeEntries(objects, plan, { offsetDeltas });
  for await (const piece of gather(encodePackHeader(plan.length), entries)) {
    onPiece?.(piece);
    for (const chunk of bytesOf(piece)) {
      hasher.update(chunk);
      yield chunk;
      if (pace.isDue()) await pace.rest();
    }
  }
  const checksum = hasher.digest();
  onPiece?.(checksum);
  yield checksum;
}

/** A piece's bytes, a chunk at a time. */
export function bytesOf(piece: Piece): Iterable<Uint8Array> {
  return piece instanceof Uint8Array ? [piece] : chunksOf(piece.pack.data, piece.start, piece.end);
}

/** Joins spans that touch, and collects all the small pieces between long spans into chunks. */
async function* gather(
  header: Uint8Array,
  entries: AsyncIterable<readonly [Planned, Piece]>,
): AsyncGenerator<Piece> {
  let small = [header];
  let smallBytes = header.length;
  let span: Span | undefined;

  function* flush(): Generator<Piece> {
    if (smallBytes > 0) yield concat(small);
    [small, smallBytes] = [[], 0];
  }
  function* take(piece: Piece): Generator<Piece> {
    if (lengthOf(piece) >= LONG_SPAN) {
      yield* flush();
      yield piece;
      return;
    }
    small.push(...bytesOf(piece));
    if ((smallBytes += lengthOf(piece)) >= CHUNK_BYTES) yield* flush();
  }

  for await (const [, piece] of entries) {
    const next = piece instanceof Uint8Array ? undefined : piece;
    if (span && next?.pack === span.pack && next.start === span.end) {
      span = { pack: span.pack, start: span.start, end: next.end };
      continue;
    }
    if (span) { for (const whole of take(span)) yield whole; }
    span = next;
    if (!next) { for (const whole of take(piece)) yield whole; }
  }
  if (span) yield* take(span);
  yield* flush();
}
