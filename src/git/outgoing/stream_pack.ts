import { createHasher } from "../hash.ts";
import type { ObjectStore } from "../objects/store.ts";
import { Pace } from "../pace.ts";
import { chunksOf, peeksOf } from "../pack/stored_bytes.ts";
import { type Piece, piecesOf } from "./entries.ts";
import type { Plan } from "./plan.ts";

/** A planned pack as bytes. */
export async function* streamPack(objects: ObjectStore, plan: Plan): AsyncGenerator<Uint8Array> {
  for await (const piece of sealedPieces(objects, plan)) yield* bytesOf(piece);
}

/** The same as a few pieces, mostly spans, which are enough to send it again and again. */
export async function* sealedPieces(
  objects: ObjectStore,
  plan: Plan,
  { offsetDeltas = true } = {},
): AsyncGenerator<Piece> {
  const pace = new Pace();
  const hasher = createHasher(objects.hash, plan.size * 256);
  for await (const piece of piecesOf(objects, plan, offsetDeltas)) {
    yield piece;
    for (const chunk of bytesOf(piece, peeksOf)) {
      hasher.update(chunk);
      if (pace.isDue()) await pace.rest();
    }
  }
  yield hasher.digest();
}

/** A piece's bytes, a chunk at a time. */
export function bytesOf(piece: Piece, read = chunksOf): Iterable<Uint8Array> {
  return piece instanceof Uint8Array ? [piece] : read(piece.pack.data, piece.start, piece.end);
}
