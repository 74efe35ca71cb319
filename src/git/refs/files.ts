import { dirname } from "pathe";
import { encode } from "../../bytes.ts";
import { failure } from "../../errors.ts";
import { listFolder, remove, stat } from "../../files.ts";
import type { HashKind, Oid } from "../hash.ts";
import { clearAbandonedLocks, Locks, syncFoldersOf } from "../lock.ts";
import { corrupt } from "../object.ts";
import { compareNames } from "../order.ts";
import { LooseRefs, removeEmptyFolders } from "./loose.ts";
import { isRefName } from "./name.ts";
import { PackedRefs } from "./packed.ts";
import {
  checkUpdates,
  clashWith,
  type Ref,
  RefConflict,
  type RefStore,
  type RefUpdate,
} from "./store.ts";

const MAX_SYMBOLIC_DEPTH = 5;
/** Past this many refs, one write of `packed-refs` is cheaper than a file each, and so is a read. */
const MANY = 128;
const FEW = 16;

/** Git's `files` back end: a file for each ref, over `packed-refs` for those that have none. */
export class FileRefs implements RefStore {
  readonly #loose: LooseRefs;
  readonly #packed: PackedRefs;

  constructor(gitDir: string, readonly commonDir: string, readonly hash: HashKind) {
    this.#loose = new LooseRefs(gitDir, commonDir, hash);
    this.#packed = new PackedRefs(`${commonDir}/packed-refs`, hash);
    clearAbandonedLocks(commonDir);
  }

  // Loose files are always read before `packed-refs`: packing writes them in the other order.
  get(name: string): Oid | null {
    for (let depth = 0; depth <= MAX_SYMBOLIC_DEPTH; depth++) {
      if (!isRefName(name)) return null;
      const loose = this.#loose.read(name);
      if (!loose) return this.#packed.refresh().get(name);
      if ("id" in loose) return loose.id;
      name = loose.target;
    }
    throw corrupt(name, "symbolic refs form a loop");
  }

  target(name: string): string | null {
    const loose = isRefName(name) ? this.#loose.read(name) : undefined;
    return loose && "target" in loose ? loose.target : null;
  }

  list(prefix: string = "refs/", except?: string): Ref[] {
    if (except && prefix.startsWith(except)) return [];
    const names = this.#loose.names(prefix, except);
    const loose = new Map(names.map((name) => [name, this.#loose.readListed(name)]));
    const packed = this.#packed.refresh().list(prefix, except);
    if (loose.size === 0) return packed;
    const refs = packed.filter(({ name }) => !loose.get(name));
    for (const [name, file] of loose) {
      const id = file && ("id" in file ? file.id : this.get(name));
      if (id) refs.push({ name, ...file, id });
    }
    return refs.sort((a, b) => compareNames(a.name, b.name));
  }

  update(updates: readonly RefUpdate[]): void {
    if (updates.length === 0) return;
    checkUpdates(updates, this.hash);
    const onDisk = this.#perhapsOnDisk(updates.map(({ name }) => name));
    const direct = updates.map(({ name, from, to }) => (
      { name: onDisk.has(name) && this.target(name) || name, from, to }
    ));
    checkUpdates(direct, this.hash);
    try {
      syncFoldersOf(this.#transact(direct));
    } finally {
      for (const { name, to } of direct) if (to === null) this.#loose.removeEmptyParents(name);
    }
    this.#packIfCrowded(direct);
  }

  pack(prefix: string = "refs/"): void {
    // A kill here would leave a lock in the way of a person's `git commit`, so a few branches stay loose.
    const names = [...Map.groupBy(this.#loose.names(prefix), dirname)]
      .flatMap(([folder, names]) =>
        `${folder}/`.startsWith("refs/heads/") && names.length <= FEW ? [] : names
      )
      .filter((name) => this.#canPack(name));
    if (names.length === 0) return;
    const values = new Map<string, Oid>();
    {
      using locks = new Locks(this.commonDir);
      // Whoever deletes a ref needs this lock too, so none that is read here can come back.
      locks.take([this.#packed.path]);
      for (const name of names) {
        const id = this.#looseId(name);
        if (id) values.set(name, id);
      }
      this.#writePacked(locks, values);
    }
    using locks = new Locks(this.commonDir);
    locks.take([...values.keys()].map((name) => this.#loose.pathOf(name)));
    this.#packed.refresh();
    for (const name of values.keys()) {
      if (this.#looseId(name) === this.#packed.get(name)) remove(this.#loose.pathOf(name));
    }
  }

  /** Gives the files that it has replaced or removed. */
  #transact(updates: readonly RefUpdate[]): string[] {
    const pathOf = ({ name }: RefUpdate): string => this.#loose.pathOf(name);
    const changes = updates.filter(({ from, to }) => from !== to);
    const { packed = [], loose = [] } = Object.groupBy(
      changes,
      ({ name, to }) => !to || (changes.length > MANY && this.#canPack(name)) ? "packed" : "loose",
    );

    using locks = new Locks(this.commonDir);
    this.#makeRoomFor(changes.filter(({ from }) => from === null));
    // Whatever can fail for lack of space comes first; after it there are only renames.
    locks.stage(new Map(loose.map((update) => [pathOf(update), encode(`${update.to}\n`)])));
    locks.take(updates.map(pathOf));
    const onDisk = this.#perhapsOnDisk(updates.map(({ name }) => name));
    if (onDisk.size < updates.length) this.#packed.refresh();
    for (const { name, from } of updates) {
      const current = onDisk.has(name) ? this.get(name) : this.#packed.get(name);
      if (current !== from) throw new RefConflict(name);
    }

    if (packed.length > 0) {
      locks.take([this.#packed.path]);
      this.#writePacked(locks, new Map(packed.map(({ name, to }) => [name, to])));
    }
    const hiding = packed.filter(({ name }) => onDisk.has(name) && this.#loose.read(name));
    for (const update of hiding) Deno.removeSync(pathOf(update));
    locks.commit(loose.map(pathOf));
    for (const { name, to } of packed) if (!to) remove(`${this.commonDir}/logs/${name}`);
    return [...hiding, ...loose].map(pathOf);
  }

  /** Gives refs these values in `packed-refs`, which is locked. */
  #writePacked(locks: Locks, values: ReadonlyMap<string, Oid | null>): void {
    const { path } = this.#packed.refresh();
    if (values.entries().every(([name, id]) => this.#packed.get(name) === id)) return;
    locks.stage(new Map([[path, this.#packed.withChanges(values)]]));
    locks.commit([path]);
    syncFoldersOf([path]);
  }

  #looseId(name: string): Oid | undefined {
    const loose = this.#loose.read(name);
    return loose && "id" in loose ? loose.id : undefined;
  }

  #canPack(name: string): boolean {
    return this.#loose.pathOf(name) === `${this.commonDir}/${name}` && name.startsWith("refs/");
  }

  /** Throws if a new ref clashes with another, and clears any empty folder that has its name. */
  #makeRoomFor(created: readonly RefUpdate[]): void {
    if (created.length === 0) return;
    const onDisk = this.#perhapsOnDisk(created.map(({ name }) => name));
    const packed = this.#packed.refresh();
    const known = new Map(created.map(({ name, to }) => [name, to]));
    const get = (name: string): Oid | null => known.getOrInsertComputed(name, () => this.get(name));
    for (const { name } of created) {
      const path = this.#loose.pathOf(name);
      const isFolder = onDisk.has(name) && stat(path)?.isDirectory;
      const list = (prefix: string): Ref[] => (isFolder ? this : packed).list(prefix);
      const clash = clashWith({ get, list }, name);
      if (clash) throw failure(`cannot create ${name}, as ${clash} exists`, "choose another name");
      if (isFolder) removeEmptyFolders(path);
    }
  }

  /** The names that may have a file or a folder. Of many, a listing rules most out at once. */
  #perhapsOnDisk(names: readonly string[]): ReadonlySet<string> {
    if (names.length <= MANY) return new Set(names);
    const listed = [...new Set(names.map((name) => name.slice(0, name.lastIndexOf("/") + 1)))]
      .flatMap((folder) => listFolder(this.#loose.pathOf(folder)).map(({ name }) => folder + name));
    return new Set(names).intersection(new Set(listed));
  }

  /** Looks at a folder on about one update in sixteen, chosen by the new id, to keep writes flat. */
  #packIfCrowded(updates: readonly RefUpdate[]): void {
    const sampled = updates.find(({ name, to }) => to?.startsWith("0") && this.#canPack(name));
    const folder = sampled && `${dirname(sampled.name)}/`;
    if (!folder || this.#loose.names(folder).length <= MANY * 2) return;
    try {
      this.pack(folder);
    } catch {
      // The update itself stands, and a later one packs the folder.
    }
  }
}
