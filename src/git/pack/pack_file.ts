import { LRUCache } from "lru-cache";
import { messageOf, WaymarkError } from "../../errors.ts";
import { readAt } from "../../files.ts";
import { type Chunks, inflate, inflateChunks, inflateStart } from "../deflate.ts";
import type { HashKind, Oid } from "../hash.ts";
import { corrupt, type GitObject, type ObjectHeader, type ObjectType } from "../object.ts";
import type { ObjectSource } from "../objects/store.ts";
import { applyDelta, parseDeltaHeader } from "./delta.ts";
import { type EntryHeader, MAX_ENTRY_HEADER, parseEntryHeader } from "./entry.ts";
import { PackIndex } from "./pack_index.ts";

const WINDOW_SIZE = 16 * 1024;
const STREAM_CHUNK = 256 * 1024;
/** Git makes no chain over 4,095 long, so a longer one is a loop. */
const MAX_DELTA_DEPTH = 10_000;

/** Delta bases, shared by all packs so that memory does not grow with their number. */
const bases = new LRUCache<string, GitObject>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: (object) => object.bytes.length + 256,
});

type Entry = EntryHeader & { readonly offset: number };

/** An open pack and its index. `stem` is their path without `.pack` or `.idx`. */
export class PackFile implements ObjectSource, Disposable {
  readonly index: PackIndex;
  readonly #file: Deno.FsFile;
  #window = { offset: 0, bytes: new Uint8Array() };

  constructor(readonly stem: string, readonly hash: HashKind) {
    using opened = new DisposableStack();
    this.#file = opened.use(Deno.openSync(`${stem}.pack`));
    this.index = new PackIndex(`${stem}.idx`, hash);
    opened.move();
  }

  has(id: Oid): boolean {
    return this.index.offsetOf(id) !== undefined;
  }

  find(id: Oid): GitObject | undefined {
    return this.#withEntry(id, (entry) => this.#resolve(entry));
  }

  header(id: Oid): ObjectHeader | undefined {
    return this.#withEntry(id, (entry) => {
      if (!isDelta(entry)) return { type: entry.type, size: entry.size };
      const { size } = parseDeltaHeader(inflateStart(this.#read(entry.offset + entry.length, 512)));
      for (const link of this.#chain(entry)) if (!isDelta(link)) return { type: link.type, size };
    });
  }

  stream(id: Oid): Chunks | undefined {
    return this.#withEntry<Chunks>(id, (entry) => {
      if (isDelta(entry) || entry.size <= STREAM_CHUNK) return [this.#resolve(entry).bytes];
      return inflateChunks(this.#chunks(entry.offset + entry.length, deflatedBound(entry.size)));
    });
  }

  withPrefix(prefix: string): Oid[] {
    return this.index.withPrefix(prefix);
  }

  [Symbol.dispose](): void {
    this.#file.close();
    this.index[Symbol.dispose]();
  }

  #withEntry<T>(id: Oid, use: (entry: Entry) => T): T | undefined {
    const offset = this.index.offsetOf(id);
    try {
      return offset === undefined ? undefined : use(this.#entryAt(offset));
    } catch (error) {
      if (error instanceof WaymarkError) throw error;
      throw corrupt(`${this.stem}.pack`, `${messageOf(error)}, reading ${id}`);
    }
  }

  #entryAt(offset: number): Entry {
    return { ...parseEntryHeader(this.#read(offset, MAX_ENTRY_HEADER), this.hash), offset };
  }

  /** An entry, then its base, and so on down to a whole object. */
  *#chain(entry: Entry): Generator<Entry> {
    for (let depth = 0; depth < MAX_DELTA_DEPTH; depth++) {
      yield entry;
      if (!isDelta(entry)) return;
      const offset = entry.type === "ofs-delta"
        ? entry.offset - entry.distance
        : this.index.offsetOf(entry.base);
      if (offset === undefined || offset <= 0) throw new Error("a delta's base is missing");
      entry = this.#entryAt(offset);
    }
    throw new Error("a chain of deltas does not end");
  }

  #resolve(entry: Entry): GitObject {
    const deltas: Entry[] = [];
    let object!: GitObject;
    let offset = 0;
    for (const link of this.#chain(entry)) {
      offset = link.offset;
      const known = bases.get(`${offset}${this.stem}`);
      if (!known && isDelta(link)) {
        deltas.push(link);
        continue;
      }
      object = known ?? { type: link.type as ObjectType, bytes: this.#data(link) };
      break;
    }
    for (const delta of deltas.reverse()) {
      bases.set(`${offset}${this.stem}`, object);
      object = { type: object.type, bytes: applyDelta(object.bytes, this.#data(delta)) };
      offset = delta.offset;
    }
    return object;
  }

  #data({ offset, length, size }: Entry): Uint8Array {
    return inflate(this.#read(offset + length, deflatedBound(size)), size);
  }

  *#chunks(start: number, length: number): Generator<Uint8Array> {
    for (let at = start; at < start + length; at += STREAM_CHUNK) {
      yield readAt(this.#file, at, STREAM_CHUNK);
    }
  }

  /** Neighbouring entries are often read together, so the last read is kept. */
  #read(offset: number, length: number): Uint8Array {
    const start = offset - this.#window.offset;
    if (start >= 0 && start + length <= this.#window.bytes.length) {
      return this.#window.bytes.subarray(start, start + length);
    }
    if (length > WINDOW_SIZE) return readAt(this.#file, offset, length);
    this.#window = { offset, bytes: readAt(this.#file, offset, WINDOW_SIZE) };
    return this.#window.bytes.subarray(0, length);
  }
}

function isDelta(entry: Entry): entry is Exclude<Entry, { type: ObjectType }> {
  return entry.type === "ofs-delta" || entry.type === "ref-delta";
}

/** A pack does not record deflated sizes. No known encoder makes `size` bytes longer than this. */
function deflatedBound(size: number): number {
  return size + Math.ceil(size / 7) + 512;
}
