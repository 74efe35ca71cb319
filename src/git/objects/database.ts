import { resolve } from "pathe";
import { ifPresent, listFolder, readText } from "../../files.ts";
import type { Chunks } from "../deflate.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import {
  corrupt,
  type GitObject,
  hashObject,
  MissingObject,
  type ObjectHeader,
  type ObjectType,
} from "../object.ts";
import { openPack, type PackFile } from "../pack/pack_file.ts";
import { LooseObjects } from "./loose.ts";
import { NewLoose } from "./new_loose.ts";
import type { ObjectSource, ObjectStore } from "./store.ts";

/** Git follows alternates of alternates this far. */
const MAX_ALTERNATE_DEPTH = 5;

export interface DatabaseOptions {
  /** More object folders to read, beside those in `info/alternates`. */
  readonly alternates?: readonly string[];
  /** In a partial clone, asks the promisor remote for objects. */
  readonly fetchMissing?: (ids: readonly Oid[]) => void;
}

/** An `objects` folder as git keeps it: loose files, packs, and the folders it borrows from. */
export class ObjectDatabase implements ObjectStore, Disposable {
  readonly loose: LooseObjects;
  /** Where its own packs are. */
  readonly packFolder: string;
  readonly #options: DatabaseOptions;
  readonly #packs = new Map<string, PackFile>();
  #folders?: readonly LooseObjects[];

  constructor(readonly folder: string, readonly hash: HashKind, options: DatabaseOptions = {}) {
    this.loose = new LooseObjects(folder, hash);
    this.packFolder = `${folder}/pack`;
    this.#options = options;
  }

  has(id: Oid): boolean {
    return this.#search(id, (source) => source.has(id) || undefined) ?? false;
  }

  find(id: Oid): GitObject | undefined {
    const object = this.#search(id, (source) => source.find(id));
    if (object && hashObject(this.hash, object.type, object.bytes) !== id) {
      throw corrupt(`object ${id}`, "its content does not match its id");
    }
    return object;
  }

  header(id: Oid): ObjectHeader | undefined {
    return this.#search(id, (source) => source.header(id));
  }

  stream(id: Oid): Chunks | undefined {
    return this.#search(id, (source) => source.stream(id));
  }

  /** The ids that start with these hex digits. */
  withPrefix(prefix: string): Oid[] {
    this.refresh();
    const sources = [...this.looseFolders(), ...this.#packs.values()];
    return [...new Set(sources.flatMap((source) => source.list(prefix)))];
  }

  read(id: Oid): GitObject {
    const found = this.find(id);
    if (found) return found;
    this.prefetch([id]);
    const fetched = this.find(id);
    if (!fetched) throw new MissingObject(id);
    return fetched;
  }

  prefetch(ids: Iterable<Oid>): void {
    const { fetchMissing } = this.#options;
    if (!fetchMissing) return;
    const missing = [...ids].filter((id) => isOid(this.hash, id) && !this.has(id));
    if (missing.length > 0) fetchMissing(missing);
  }

  write(type: ObjectType, bytes: Uint8Array): Oid {
    const id = hashObject(this.hash, type, bytes);
    using files = new NewLoose(this.loose, [[id, { type, bytes }]]);
    files.install();
    return id;
  }

  /** Whether it is a partial clone's, which may lack any object. */
  isPartial(): boolean {
    return this.#options.fetchMissing !== undefined;
  }

  /** Every pack that can be read now, borrowed ones too. */
  packs(): PackFile[] {
    this.refresh();
    return [...this.#packs.values()];
  }

  /** The packs that it has open, without a look for others. */
  openPacks(): PackFile[] {
    return [...this.#packs.values()];
  }

  /** The same as `packs`, kept readable until disposed of, whatever a `gc` removes meanwhile. */
  snapshot(): { readonly packs: readonly PackFile[] } & Disposable {
    const packs = this.packs().map((pack) => pack.retain());
    return { packs, [Symbol.dispose]: () => packs.forEach((pack) => pack[Symbol.dispose]()) };
  }

  /** Starts to read a pack that has just been installed. */
  open(stem: string): void {
    if (this.#packs.has(stem)) return;
    const pack = ifPresent(() => openPack(stem, this.hash));
    if (pack) this.#packs.set(stem, pack);
  }

  /** Opens the packs that have appeared and closes those that are gone. True if any appeared. */
  refresh(): boolean {
    const present = new Set(
      this.looseFolders().flatMap(({ folder }) =>
        listFolder(`${folder}/pack`)
          .filter(({ name }) => name.endsWith(".idx") && !name.startsWith("."))
          .map(({ name }) => `${folder}/pack/${name.slice(0, -".idx".length)}`)
      ),
    );
    for (const [stem, pack] of this.#packs) {
      if (present.delete(stem)) continue;
      pack[Symbol.dispose]();
      this.#packs.delete(stem);
    }
    for (const stem of present) this.open(stem);
    // One that was merged away before it could be opened has a successor that is not listed yet.
    const isGone = (stem: string): boolean =>
      !this.#packs.has(stem) && !ifPresent(() => Deno.lstatSync(`${stem}.idx`));
    if (present.values().some(isGone)) this.refresh();
    return present.size > 0;
  }

  [Symbol.dispose](): void {
    for (const pack of this.#packs.values()) pack[Symbol.dispose]();
    this.#packs.clear();
  }

  /** A `gc` may move an object into a new pack at any moment, so a miss looks for new packs. */
  #search<T>(id: Oid, ask: (source: ObjectSource) => T | undefined): T | undefined {
    if (!isOid(this.hash, id)) return undefined;
    const first = (sources: Iterable<ObjectSource>): T | undefined => {
      for (const source of sources) {
        const answer = ask(source);
        if (answer !== undefined) return answer;
      }
    };
    return first(this.#packs.values()) ?? first(this.looseFolders()) ??
      (this.refresh() ? first(this.#packs.values()) : undefined);
  }

  /** Its own folder, and those that it borrows from. */
  looseFolders(): readonly LooseObjects[] {
    return this.#folders ??= [this.folder, ...this.#options.alternates ?? []]
      .flatMap((folder) => withAlternates(folder, MAX_ALTERNATE_DEPTH))
      .filter((folder, index, all) => all.indexOf(folder) === index)
      .map((folder) => new LooseObjects(folder, this.hash));
  }
}

function withAlternates(folder: string, depth: number): string[] {
  const lines = depth > 0 ? readText(`${folder}/info/alternates`)?.split(/\r?\n/) ?? [] : [];
  const borrowed = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return [folder, ...borrowed.flatMap((line) => withAlternates(resolve(folder, line), depth - 1))];
}
