/** Turns a plan into the pieces of a pack: long spans of stored packs, and the bytes between them. */
// The deflating half alone, so that commands which send no pack do not load it.
import { deflate as pakoDeflate } from "pako/browser/deflate";
import { concat } from "../../bytes.ts";
import { isBulk } from "../bulk.ts";
import { deflate, deflateChunks } from "../deflate.ts";
import type { ObjectStore } from "../objects/store.ts";
import { Pace, STRIDE } from "../pace.ts";
import { copyOf } from "../pack/allocate.ts";
import { encodeEntryHeader, type EntryKind } from "../pack/entry.ts";
import { encodePackHeader } from "../pack/header.ts";
import { type Layout, NO_BASE } from "../pack/layout.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { CHUNK_BYTES } from "../pack/stored_bytes.ts";
import { DeltaEncoder } from "./delta_encoder.ts";
import type { Plan } from "./plan.ts";

/** An object above this size is deflated off this thread, a chunk at a time. */
const LARGE_OBJECT = 512 * 1024;
/** A shorter span is cheaper to gather with its neighbours than to send alone. */
const LONG_SPAN = 32 * 1024;
/** Git's own level for packs. */
const LEVEL = 6;

/** Bytes of a pack that are copied as they are. */
export interface Span {
  readonly pack: PackFile;
  readonly start: number;
  end: number;
}

/** Some of a new pack. */
export type Piece = Uint8Array | Span;

/**
 * All of a planned pack but its checksum, with every base before its deltas. Notes in the plan where
 * each entry starts. `offsetDeltas` is whether the reader takes deltas that name a base by offset.
 */
export async function* piecesOf(
  objects: ObjectStore,
  plan: Plan,
  offsetDeltas: boolean,
): AsyncGenerator<Piece> {
  const pace = new Pace();
  const writer = new EntryWriter(objects, plan, offsetDeltas);
  const { output } = writer;
  const numbers = basesFirst(plan);
  for (let at = 0; at < numbers.length; at++) {
    const rest = writer.write(numbers[at]);
    if (rest) {
      for await (const chunk of rest) {
        output.add(chunk);
        yield* output.ready.splice(0);
      }
    }
    if (output.ready.length > 0) yield* output.ready.splice(0);
    const isQuick = plan.sources[numbers[at]] && at % STRIDE !== 0;
    if (!isQuick && pace.isDue()) await pace.rest();
  }
  yield* output.finish();
}

/** The objects in the order that they are written. */
export function basesFirst(plan: Plan): Uint32Array {
  const numbers = new Uint32Array(plan.size);
  const isListed = new Uint8Array(plan.ids.size);
  let count = 0;
  for (let link of plan.order) {
    const start = count;
    for (; plan.includes(link) && !isListed[link]; link = plan.bases[link]) {
      isListed[numbers[count++] = link] = 1;
    }
    if (count - start > 1) numbers.subarray(start, count).reverse();
  }
  return numbers;
}

class EntryWriter {
  readonly output = new Output();

  constructor(readonly objects: ObjectStore, readonly plan: Plan, readonly offsetDeltas: boolean) {
    this.output.add(encodePackHeader(plan.size));
  }

  /** Writes an object's entry. Of a large one, gives the data that is still to be added. */
  write(number: number): AsyncIterable<Uint8Array> | undefined {
    const { objects, plan, output } = this;
    plan.offsets[number] = output.size;
    const source = plan.sources[number];
    if (source) return void this.#copy(number, source);

    const id = plan.ids.idOf(number);
    if (plan.bases[number] !== NO_BASE) {
      const encoder = new DeltaEncoder(objects.read(plan.ids.idOf(plan.bases[number])).bytes);
      const delta = encoder.encode(objects.read(id).bytes, Infinity)!;
      return void this.#deflate(this.#deltaKind(number, delta.length), delta);
    }
    const header = objects.header(id);
    if (header && header.size > LARGE_OBJECT) {
      output.add(encodeEntryHeader(header));
      return deflateChunks(objects.stream(id)!, LEVEL);
    }
    const { type, bytes } = objects.read(id);
    this.#deflate({ type, size: bytes.length }, bytes);
  }

  #deflate(kind: EntryKind, bytes: Uint8Array): void {
    this.output.add(encodeEntryHeader(kind));
    this.output.add(isBulk(bytes.length) ? deflate(bytes, LEVEL) : portableDeflate(bytes));
  }

  /** The stored header goes too, unless it would now name the wrong base. */
  #copy(number: number, source: Layout): void {
    const place = this.plan.places[number];
    let start = source.startOf(place);
    if (this.plan.bases[number] !== NO_BASE) {
      const stored = source.typeOf(place) === "ofs-delta"
        ? start - source.startOf(source.baseOf(place))
        : undefined;
      if (this.#distanceOf(number) !== stored) {
        this.output.add(encodeEntryHeader(this.#deltaKind(number, source.sizeOf(place))));
        start += source.pack.entryAt(start).length;
      }
    }
    this.output.copy(source.pack, start, source.endOf(place));
  }

  #deltaKind(number: number, size: number): EntryKind {
    const distance = this.#distanceOf(number);
    if (distance !== undefined) return { type: "ofs-delta", size, distance };
    return { type: "ref-delta", size, base: this.plan.ids.idOf(this.plan.bases[number]) };
  }

  /** How far back a delta's base is, if it is to be named that way. */
  #distanceOf(number: number): number | undefined {
    const { plan } = this;
    const base = plan.bases[number];
    if (this.offsetDeltas && plan.includes(base)) return plan.offsets[number] - plan.offsets[base];
  }
}

/** Joins spans that touch, and collects all the small pieces between long spans into chunks. */
class Output {
  size = 0;
  /** The pieces that can grow no more. */
  readonly ready: Piece[] = [];
  #span?: Span;
  #small: Uint8Array[] = [];
  #smallBytes = 0;

  add(bytes: Uint8Array): void {
    this.#endSpan();
    this.size += bytes.length;
    this.#gather(bytes);
  }

  copy(pack: PackFile, start: number, end: number): void {
    this.size += end - start;
    if (this.#span?.pack === pack && this.#span.end === start) {
      this.#span.end = end;
    } else {
      this.#endSpan();
      this.#span = { pack, start, end };
    }
  }

  finish(): Piece[] {
    this.#endSpan();
    this.#endChunk();
    return this.ready;
  }

  #endSpan(): void {
    const span = this.#span;
    this.#span = undefined;
    if (!span) return;
    const { pack, start, end } = span;
    if (end - start < LONG_SPAN) return this.#gather(copyOf(pack.data.peek(start, end - start)));
    this.#endChunk();
    this.ready.push(span);
  }

  #gather(bytes: Uint8Array): void {
    this.#small.push(bytes);
    if ((this.#smallBytes += bytes.length) >= CHUNK_BYTES) this.#endChunk();
  }

  #endChunk(): void {
    if (this.#smallBytes > 0) this.ready.push(concat(this.#small));
    this.#small = [];
    this.#smallBytes = 0;
  }
}

/** zlib in JavaScript, with which a small push is on its way before the native one would load. */
function portableDeflate(bytes: Uint8Array): Uint8Array {
  // Clearing zlib's usual hash table takes longer than deflating a small object.
  const memLevel = bytes.length < 16 * 1024 ? 4 : 8;
  const chunkSize = bytes.length + 64;
  return pakoDeflate(bytes, { level: LEVEL, chunkSize, memLevel, legacyHash: true });
}
