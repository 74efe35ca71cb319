import type { Chunks } from "../deflate.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { type GitObject, hashObject, type ObjectHeader, type ObjectType } from "../object.ts";
import { NewPack } from "../pack/new_pack.ts";
import type { PackFile } from "../pack/pack_file.ts";
import type { Repository } from "../repository.ts";
import type { Shape } from "./check/inspector.ts";
import { NewLoose } from "./new_loose.ts";
import type { ObjectSource, ObjectStore } from "./store.ts";

/** From this many objects on, one pack is cheaper to write than a file each. */
const MANY = 24;
const LARGE_PACK = 512 * 1024;

/** A pack that has been received and checked. */
export interface Arrival extends Shape {
  readonly pack: NewPack;
}

/**
 * New objects, held aside. They read as if they were in the repository, but reach it only through
 * `admit`; disposing of the quarantine without that leaves nothing behind.
 */
export class Quarantine implements ObjectStore, Disposable {
  readonly hash: HashKind;
  readonly #written = new Map<Oid, GitObject>();
  #arrivals: (Arrival & { readonly reader: PackFile })[] = [];
  #keepsPacks = false;
  /** The files for the objects that are in no pack that is kept. */
  #rest?: NewPack | NewLoose;

  constructor(readonly repo: Repository) {
    this.hash = repo.hash;
  }

  /** Whether the object is held here, whether or not the repository has it too. */
  holds(id: Oid): boolean {
    return this.#written.has(id) || this.#packWith(id) !== undefined;
  }

  has(id: Oid): boolean {
    return this.holds(id) || this.repo.objects.has(id);
  }

  find(id: Oid): GitObject | undefined {
    return this.#written.get(id) ?? this.#sourceOf(id).find(id);
  }

  read(id: Oid): GitObject {
    return this.#written.get(id) ?? this.#packWith(id)?.find(id) ?? this.repo.objects.read(id);
  }

  header(id: Oid): ObjectHeader | undefined {
    const held = this.#written.get(id);
    return held ? { type: held.type, size: held.bytes.length } : this.#sourceOf(id).header(id);
  }

  stream(id: Oid): Chunks | undefined {
    const held = this.#written.get(id);
    return held ? [held.bytes] : this.#sourceOf(id).stream(id);
  }

  prefetch(ids: Iterable<Oid>): void {
    this.repo.objects.prefetch([...ids].filter((id) => !this.holds(id)));
  }

  write(type: ObjectType, bytes: Uint8Array): Oid {
    const id = hashObject(this.hash, type, bytes);
    this.#written.set(id, { type, bytes });
    this.#unstage();
    return id;
  }

  /** Takes over a pack. */
  hold(arrival: Arrival): void {
    this.#arrivals.push({ ...arrival, reader: arrival.pack.open() });
    this.#unstage();
  }

  /** The packs held. */
  packs(): PackFile[] {
    return this.#arrivals.map(({ reader }) => reader);
  }

  /** Objects that between them reach all that is held, where that is known without a walk. */
  roots(): Oid[] | undefined {
    return this.#written.size > 0 ? undefined : this.#arrivals.flatMap(({ roots }) => roots);
  }

  /** Whether it is known that nothing held names anything that is not. */
  isClosed(): boolean {
    return this.#written.size === 0 &&
      this.#arrivals.every(({ closed }) => closed);
  }

  /** Drops the written objects that are not in `kept`, and all packs but `replacement`. */
  narrow(kept: ReadonlySet<Oid>, replacement?: Arrival): void {
    for (const id of this.#written.keys()) if (!kept.has(id)) this.#written.delete(id);
    for (const { pack } of this.#arrivals.splice(0)) pack[Symbol.dispose]();
    this.#unstage();
    if (replacement) this.hold(replacement);
  }

  /** Has even a small pack stay a pack. A caller that does this often must merge them. */
  keepPacks(): void {
    this.#keepsPacks = true;
  }

  /**
   * Gets all that it holds onto the disk at once, from other threads, so that `admit` is little more
   * than renames. That is several times quicker than one sync after another.
   */
  async settle(): Promise<void> {
    await Promise.all(this.#stage().map((files) => files.settle()));
  }

  /** Moves the objects into the repository, and onto the disk. Hold `keepNewPacks` around this. */
  admit(): void {
    using _emptied = this;
    for (const files of this.#stage()) {
      if (files instanceof NewPack) this.repo.database.open(files.install());
      else files.install();
    }
  }

  [Symbol.dispose](): void {
    this.narrow(new Set());
  }

  /** The files that `admit` will put in place. */
  #stage(): (NewPack | NewLoose)[] {
    const { loose, packFolder } = this.repo.database;
    const { kept = [], unpacked = [] } = Object.groupBy(
      this.#arrivals,
      ({ pack }) =>
        this.#keepsPacks || pack.ids.size >= MANY || pack.data.size > LARGE_PACK
          ? "kept"
          : "unpacked",
    );
    if (!this.#rest) {
      const objects = new Map(this.#written);
      for (const { reader } of unpacked) {
        for (const id of reader.list()) objects.set(id, reader.find(id)!);
      }
      this.#rest = objects.size < MANY
        ? new NewLoose(loose, objects)
        : NewPack.of(objects, packFolder, this.hash);
    }
    return [...kept.map(({ pack }) => pack), this.#rest];
  }

  #unstage(): void {
    this.#rest?.[Symbol.dispose]();
    this.#rest = undefined;
  }

  #packWith(id: Oid): PackFile | undefined {
    if (this.#arrivals.length === 0 || !isOid(this.hash, id)) return undefined;
    return this.#arrivals.find(({ pack }) => pack.ids.has(id))?.reader;
  }

  #sourceOf(id: Oid): ObjectSource {
    return this.#packWith(id) ?? this.repo.objects;
  }
}
