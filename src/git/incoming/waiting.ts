import type { Oid } from "../hash.ts";
import type { Entry, Rebuilder } from "./rebuilder.ts";

/** Small deltas are kept, up to a total, which saves reading them again from all over the pack. */
const LARGEST_KEPT = 1024;
const KEPT_BYTES = 16 * 1024 * 1024;

/** The deltas whose base was not at hand when the indexer came to them. */
export class WaitingDeltas {
  /** The first of those on each base, by its entry, or by its id if that had not been met. */
  readonly #first = new Map<Entry | Oid, Entry>();
  #anyById = false;
  #kept = new Uint8Array();
  #keptBytes = 0;

  constructor(readonly rebuilder: Rebuilder) {}

  add(entry: Entry, base: Entry | Oid, delta: Uint8Array): void {
    const end = this.#keptBytes + delta.length;
    if (delta.length <= LARGEST_KEPT && end <= KEPT_BYTES) {
      if (end > this.#kept.length) this.#kept = new Uint8Array(this.#kept.buffer.transfer(2 * end));
      this.#kept.set(delta, entry.keptAt = this.#keptBytes);
      this.#keptBytes = end;
    }
    this.#anyById ||= typeof base === "string";
    entry.sibling = this.#first.get(base);
    this.#first.set(base, entry);
  }

  /** The ids that are still waited for. */
  absentBases(): IteratorObject<Oid> {
    return this.#first.keys().filter((base) => typeof base === "string");
  }

  /** Applies every delta whose base is in the pack. */
  *applyAll(): Generator<void> {
    for (const base of this.#anyById ? this.rebuilder.built : this.#first.keys()) {
      if (typeof base === "object" && base.type) yield* this.applyFrom(base);
    }
  }

  /** Applies the deltas that wait on one object, then those that wait on theirs, depth first. */
  *applyFrom(root: Entry): Generator<void> {
    const { ids } = this.rebuilder.pack;
    const bases = [root];
    for (let base = bases.pop(); base; base = bases.pop()) {
      for (const key of this.#anyById ? [base, ids.idOf(base.number)] : [base]) {
        const first = this.#first.get(key);
        this.#first.delete(key);
        for (let entry = first; entry; entry = entry.sibling) {
          const { keptAt, size } = entry;
          this.rebuilder.apply(
            entry,
            base,
            keptAt === undefined ? undefined : this.#kept.subarray(keptAt, keptAt + size),
          );
          bases.push(entry);
          yield;
        }
      }
    }
  }
}
