import { deflate, deflateChunks } from "../deflate.ts";
import type { ObjectStore } from "../objects/store.ts";
import { DeltaEncoder } from "./delta_encoder.ts";
import { encodeEntryHeader, type EntryKind } from "./entry.ts";
import { PACK_HEADER_BYTES } from "./header.ts";
import { Pace } from "./pace.ts";
import type { PackFile } from "./pack_file.ts";
import type { Planned } from "./plan.ts";

/** An object above this size is deflated off this thread, a chunk at a time. */
const LARGE_OBJECT = 512 * 1024;

/** Git's own level for packs. */
const LEVEL = 6;

/** Bytes of a pack that are copied as they are. */
export interface Span {
  readonly pack: PackFile;
  readonly start: number;
  readonly end: number;
}

/** Some of a new pack. */
export type Piece = Uint8Array | Span;

export interface EntryOptions {
  /** Whether the reader understands deltas that name their base by offset. */
  readonly offsetDeltas: boolean;
}

export function lengthOf(piece: Piece): number {
  return piece instanceof Uint8Array ? piece.length : piece.end - piece.start;
}

/** The entries of a planned pack, in pieces, with every base before its deltas. Uses up the plan. */
export async function* encodeEntries(
  objects: ObjectStore,
  plan: readonly Planned[],
  { offsetDeltas }: EntryOptions,
): AsyncGenerator<readonly [Planned, Piece]> {
  const pace = new Pace();
  let position = PACK_HEADER_BYTES;

  const deltaKind = ({ base, at }: Planned, size: number): EntryKind => {
    if (typeof base === "object" && offsetDeltas) {
      return { type: "ofs-delta", size, distance: at! - base.at! };
    }
    return { type: "ref-delta", size, base: typeof base === "object" ? base.id : base! };
  };

  const piecesOf = (item: Planned): Piece[] | AsyncIterable<Piece> => {
    const { id, stored, base } = item;
    if (stored) {
      const { pack, offset, end, header } = stored;
      const kind = base ? deltaKind(item, header.size) : header;
      if (isSame(kind, header)) return [{ pack, start: offset, end }];
      return [encodeEntryHeader(kind), { pack, start: offset + header.length, end }];
    }
    if (base) {
      const encoder = new DeltaEncoder(
        objects.read(typeof base === "object" ? base.id : base).bytes,
      );
      const delta = encoder.encode(objects.read(id).bytes, Infinity)!;
      return [encodeEntryHeader(deltaKind(item, delta.length)), deflate(delta, LEVEL)];
    }
    const header = objects.header(id);
    if (header && header.size > LARGE_OBJECT) {
      return (async function* (): AsyncGenerator<Piece> {
        yield encodeEntryHeader(header);
        yield* deflateChunks(objects.stream(id)!, LEVEL);
      })();
    }
    const { type, bytes } = objects.read(id);
    return [encodeEntryHeader({ type, size: bytes.length }), deflate(bytes, LEVEL)];
  };

  for (const item of basesFirst(plan)) {
    item.at = position;
    for await (const piece of piecesOf(item)) {
      position += lengthOf(piece);
      yield [item, piece];
    }
    if (pace.isDue()) await pace.rest();
  }
}

function* basesFirst(plan: readonly Planned[]): Generator<Planned> {
  const chain: Planned[] = [];
  for (const item of plan) {
    let link: Planned["base"] = item;
    for (; typeof link === "object" && link.at === undefined; link = link.base) chain.push(link);
    while (chain.length > 0) yield chain.pop()!;
  }
}

function isSame(a: EntryKind, b: EntryKind): boolean {
  return a.type === "ofs-delta" && b.type === "ofs-delta"
    ? a.distance === b.distance
    : a.type === b.type;
}
