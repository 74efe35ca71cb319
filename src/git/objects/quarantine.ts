import type { Chunks } from "../deflate.ts";
import type { HashKind, Oid } from "../hash.ts";
import { type GitObject, hashObject, type ObjectHeader, type ObjectType } from "../object.ts";
import type { Repository } from "../repository.ts";
import type { ObjectStore } from "./store.ts";

/**
 * New objects, held aside. They read as if they were in the repository, but reach it only through
 * `admit`; disposing of the quarantine without that leaves nothing behind.
 */
export class Quarantine implements ObjectStore, Disposable {
  readonly hash: HashKind;
  readonly #repo: Repository;
  readonly #held = new Map<Oid, GitObject>();

  constructor(repo: Repository) {
    this.#repo = repo;
    this.hash = repo.hash;
  }

  /** The ids of the objects held. */
  ids(): Iterable<Oid> {
    return this.#held.keys();
  }

  has(id: Oid): boolean {
    return this.#held.has(id) || this.#repo.objects.has(id);
  }

  find(id: Oid): GitObject | undefined {
    return this.#held.get(id) ?? this.#repo.objects.find(id);
  }

  read(id: Oid): GitObject {
    return this.#held.get(id) ?? this.#repo.objects.read(id);
  }

  header(id: Oid): ObjectHeader | undefined {
    const held = this.#held.get(id);
    return held ? { type: held.type, size: held.bytes.length } : this.#repo.objects.header(id);
  }

  stream(id: Oid): Chunks | undefined {
    const held = this.#held.get(id);
    return held ? [held.bytes] : this.#repo.objects.stream(id);
  }

  withPrefix(prefix: string): Oid[] {
    const held = this.#held.keys().filter((id) => id.startsWith(prefix));
    return [...new Set([...held, ...this.#repo.objects.withPrefix(prefix)])];
  }

  prefetch(ids: Iterable<Oid>): void {
    this.#repo.objects.prefetch([...ids].filter((id) => !this.#held.has(id)));
  }

  write(type: ObjectType, bytes: Uint8Array): Oid {
    const id = hashObject(this.hash, type, bytes);
    this.#held.set(id, { type, bytes });
    return id;
  }

  /** Moves the objects into the repository, on disk before it returns. */
  admit(): void {
    for (const [id, object] of this.#held) this.#repo.database.put(id, object);
    this.#held.clear();
  }

  [Symbol.dispose](): void {
    this.#held.clear();
  }
}
