import { viewOf } from "../../bytes.ts";
import { syncFolder, writeAtomically } from "../../files.ts";
import { nativeZlib } from "../bulk.ts";
import { deflate } from "../deflate.ts";
import { createHasher, digest, type HashKind, type Oid } from "../hash.ts";
import { IdTable } from "../id_table.ts";
import { IntList } from "../int_list.ts";
import type { GitObject } from "../object.ts";
import { encodeEntryHeader } from "./entry.ts";
import { encodePackHeader } from "./header.ts";
import { keepPack } from "./keep.ts";
import { PackFile } from "./pack_file.ts";
import { INDEX_HEADER, INDEX_TABLES_START, LARGE_OFFSET } from "./pack_index.ts";
import { Spool, TEMPORARY_PREFIX } from "./spool.ts";
import { heldBytes, peeksOf } from "./stored_bytes.ts";

/** Files that go beside a pack, by their extension, such as `promisor`. */
export type Companions = Readonly<Record<string, Uint8Array | string>>;

/** A pack that is being made or received, and is not yet in the repository. */
export class NewPack implements Disposable {
  readonly data: Spool;
  /** The objects recorded so far. */
  readonly ids: IdTable;
  readonly #offsets: number[] = [];
  readonly #crcs = new IntList();
  #index?: Uint8Array;
  #spooledIndex?: Spool;
  #keep?: Disposable;

  /** `folder` is the `pack` folder that it is bound for. */
  constructor(readonly folder: string, readonly hash: HashKind) {
    this.data = new Spool(folder);
    this.ids = new IdTable(hash);
  }

  /** A complete pack of these objects, each stored whole. */
  static of(objects: ReadonlyMap<Oid, GitObject>, folder: string, hash: HashKind): NewPack {
    using unfinished = new DisposableStack();
    const pack = unfinished.use(new NewPack(folder, hash));
    pack.data.append(encodePackHeader(objects.size));
    for (const [id, object] of objects) pack.add(id, object);
    const hasher = createHasher(hash, pack.data.size);
    for (const chunk of peeksOf(pack.data, 0, pack.data.size)) hasher.update(chunk);
    pack.data.append(hasher.digest());
    unfinished.move();
    return pack;
  }

  /** Notes where the entry of the object just added to `ids` starts, and that entry's CRC-32. */
  record(number: number, offset: number, crc: number): void {
    if (number < this.#offsets.length) throw new Error(`it holds ${this.ids.idOf(number)} twice`);
    this.#offsets.push(offset);
    this.#crcs.push(crc);
  }

  /** Appends an object whole, and returns where its deflated data starts. */
  add(id: Oid, { type, bytes }: GitObject): number {
    const header = encodeEntryHeader({ type, size: bytes.length });
    const deflated = deflate(bytes);
    // Deflating has loaded this. Importing `crc.ts` would have every command build its tables.
    const { crc32 } = nativeZlib();
    this.record(this.ids.add(id), this.data.size, crc32(deflated, crc32(header)));
    this.data.append(header);
    this.data.append(deflated);
    return this.data.size - deflated.length;
  }

  /** The hash that ends the pack, once it is complete. */
  checksum(): Uint8Array {
    return this.data.read(this.data.size - this.hash.size, this.hash.size);
  }

  /** Its `.idx` file, once it is complete. */
  index(): Uint8Array {
    return this.#index ??= this.#encodeIndex();
  }

  /** A reader, once it is complete. */
  open(): PackFile {
    const files = { data: this.data, index: heldBytes(this.index()), modified: Date.now() };
    return new PackFile(`${this.folder}/incoming`, this.hash, files);
  }

  /** Once it is complete: gets it onto the disk without holding up this thread. */
  async settle(): Promise<void> {
    await Promise.all([this.data.settle(), this.#indexFile().settle()]);
  }

  /**
   * Puts it in the repository for good, and returns its stem. Git sees it once its index is in.
   *
   * Stock git's `repack` lists the packs, and much later removes those. So this one has a name that
   * cannot be on such a list, and is marked as kept until it is disposed of. Before that, remove
   * what it replaces. If refs are still to move to it, see `keepNewPacks`.
   */
  install(prefix: string = "pack", companions: Companions = {}): string {
    const name = `${prefix}-${crypto.getRandomValues(new Uint8Array(this.hash.size)).toHex()}`;
    const stem = `${this.folder}/${name}`;
    const index = this.#indexFile();
    this.data.sync();
    index.sync();
    for (const [extension, content] of Object.entries(companions)) {
      const temporary = `${this.folder}/${TEMPORARY_PREFIX}${crypto.randomUUID()}`;
      writeAtomically(`${stem}.${extension}`, content, { mode: 0o444, temporary });
    }
    if (!companions.keep) this.#keep = keepPack(this.folder, name);
    this.data.saveAs(`${stem}.pack`);
    index.saveAs(`${stem}.idx`);
    syncFolder(this.folder);
    return stem;
  }

  [Symbol.dispose](): void {
    this.data[Symbol.dispose]();
    this.#spooledIndex?.[Symbol.dispose]();
    this.#keep?.[Symbol.dispose]();
    this.#keep = undefined;
  }

  #indexFile(): Spool {
    if (this.#spooledIndex) return this.#spooledIndex;
    this.#spooledIndex = new Spool(this.folder);
    this.#spooledIndex.append(this.index());
    return this.#spooledIndex;
  }

  #encodeIndex(): Uint8Array {
    const { ids, hash } = this;
    const crcsStart = INDEX_TABLES_START + ids.size * hash.size;
    const offsetsStart = crcsStart + ids.size * 4;
    const largeStart = offsetsStart + ids.size * 4;
    const end = largeStart + 8 * this.#offsets.filter((offset) => offset >= LARGE_OFFSET).length;
    const index = new Uint8Array(end + 2 * hash.size);
    const view = viewOf(index);
    const counts = new Uint32Array(256);
    let large = 0;

    ids.sorted().forEach((number, place) => {
      const id = ids.bytesOf(number);
      const offset = this.#offsets[number];
      counts[id[0]]++;
      index.set(id, INDEX_TABLES_START + place * hash.size);
      view.setUint32(crcsStart + place * 4, this.#crcs.at(number));
      const isLarge = offset >= LARGE_OFFSET;
      view.setUint32(offsetsStart + place * 4, isLarge ? LARGE_OFFSET + large : offset);
      if (isLarge) view.setBigUint64(largeStart + 8 * large++, BigInt(offset));
    });

    index.set(INDEX_HEADER);
    for (let first = 0, total = 0; first < 256; first++) {
      view.setUint32(INDEX_HEADER.length + first * 4, total += counts[first]);
    }
    index.set(this.checksum(), end);
    index.set(digest(hash, index.subarray(0, end + hash.size)), end + hash.size);
    return index;
  }
}
