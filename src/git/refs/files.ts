import { dirname } from "pathe";
import { encode } from "../../bytes.ts";
import { failure } from "../../errors.ts";
import { listFolder, remove, stat } from "../../files.ts";
import type { HashKind, Oid } from "../hash.ts";
import { Locks } from "../lock.ts";
import { corrupt } from "../object.ts";
import { compareNames } from "../order.ts";
import { LooseRefs, removeEmptyFolders } from "./loose.ts";
import { checkRefName, isRefName } from "./name.ts";
import { PackedRefs } from "./packed.ts";
import { checkUpdates, type Ref, RefConflict, type RefStore, type RefUpdate } from "./store.ts";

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

  setTarget(name: string, target: string): void {
    [name, target].forEach(checkRefName);
    const path = this.#loose.pathOf(name);
    using locks = new Locks(this.commonDir);
    locks.take([path]);
    locks.stage(path, encode(`ref: ${target}\n`));
    locks.commit(path);
    locks.sync();
  }

  list(prefix: string = "refs/", except?: string): Ref[] {
    if (except && prefix.startsWith(except)) return [];
    const loose = new Map(this.#loose.names(prefix, except).map((name) => [name, this.get(name)]));
    const packed = this.#packed.refresh().list(prefix, except);
    if (loose.size === 0) return packed;
    const refs = packed.filter(({ name }) => !loose.has(name));
    for (const [name, id] of loose) if (id) refs.push({ name, id });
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
      this.#transact(direct);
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
    using locks = new Locks(this.commonDir);
    locks.take(names.map((name) => this.#loose.pathOf(name)));
    const values = new Map<string, Oid>();
    for (const name of names) {
      const loose = this.#loose.read(name);
      if (loose && "id" in loose) values.set(name, loose.id);
    }
    this.#writePacked(locks, values);
  }

  #transact(updates: readonly RefUpdate[]): void {
    using locks = new Locks(this.commonDir);
    const created = updates.filter(({ from, to }) => from === null && to !== null);
    this.#checkRoomFor(new Set(created.map(({ name }) => name)));
    locks.take(updates.map(({ name }) => this.#loose.pathOf(name)));
    const onDisk = this.#perhapsOnDisk(updates.map(({ name }) => name));
    this.#packed.refresh();
    for (const { name, from } of updates) {
      const current = onDisk.has(name) ? this.get(name) : this.#packed.get(name);
      if (current !== from) throw new RefConflict(name);
    }

    const changes = updates.filter(({ from, to }) => from !== to);
    const { packed = [], loose = [] } = Object.groupBy(
      changes,
      ({ name, to }) => !to || (changes.length > MANY && this.#canPack(name)) ? "packed" : "loose",
    );
    // Whatever can fail for lack of space comes first; after it there are only renames.
    for (const { name, to } of loose) locks.stage(this.#loose.pathOf(name), encode(`${to}\n`));
    this.#writePacked(locks, new Map(packed.map(({ name, to }) => [name, to])));
    for (const { name } of loose) locks.commit(this.#loose.pathOf(name));
    for (const { name, to } of packed) if (!to) remove(`${this.commonDir}/logs/${name}`);
    locks.sync();
  }

  /** Gives locked refs these values in `packed-refs`, then removes the files that would hide them. */
  #writePacked(locks: Locks, values: ReadonlyMap<string, Oid | null>): void {
    if (values.size === 0) return;
    const { path } = this.#packed;
    locks.take([path]);
    this.#packed.refresh();
    if (values.entries().some(([name, id]) => this.#packed.get(name) !== id)) {
      locks.stage(path, this.#packed.withChanges(values));
      locks.commit(path);
      locks.sync();
    }
    for (const name of this.#perhapsOnDisk([...values.keys()])) {
      if (this.#loose.read(name)) Deno.removeSync(this.#loose.pathOf(name));
    }
  }

  #canPack(name: string): boolean {
    return this.#loose.pathOf(name) === `${this.commonDir}/${name}` && name.startsWith("refs/");
  }

  /** A name cannot be both a ref and a folder of refs. */
  #checkRoomFor(names: ReadonlySet<string>): void {
    const onDisk = this.#perhapsOnDisk([...names]);
    const packed = this.#packed.refresh();
    const free = new Set<string>();
    for (const name of names) {
      const path = this.#loose.pathOf(name);
      const isFolder = onDisk.has(name) && stat(path)?.isDirectory;
      let clash = (isFolder ? this : packed).list(`${name}/`).at(0)?.name;
      for (let above = dirname(name); above.includes("/"); above = dirname(above)) {
        if (free.has(above)) break;
        if (names.has(above) || this.get(above)) clash = above;
        free.add(above);
      }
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
