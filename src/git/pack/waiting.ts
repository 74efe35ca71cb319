import type { Oid } from "../hash.ts";
import type { Entry, Rebuilder } from "./rebuilder.ts";

/** How much of the deltas is kept, to save reading and inflating them again. */
const KEPT_BYTES = 8 * 1024 * 1024;

/** The deltas whose base was not at hand when the indexer came to them. */
export class WaitingDeltas {
  /** By their base's entry, or its id if that has not been met. */
  readonly #byBase = new Map<Entry | Oid, { entry: Entry; delta?: Uint8Array }[]>();
  #keptBytes = 0;
  #anyById = false;

  constructor(readonly rebuilder: Rebuilder) {}

  add(entry: Entry, base: Entry | Oid, delta: Uint8Array): void {
    const waiting = {
      entry,
      delta: (this.#keptBytes += delta.length) <= KEPT_BYTES ? delta : undefined,
    };
    this.#anyById ||= typeof base === "string";
    if (this.#byBase.has(base)) this.#byBase.get(base)!.push(waiting);
    else this.#byBase.set(base, [waiting]);
  }

  /** The ids that are still waited for. */
  absentBases(): IteratorObject<Oid> {
    return this.#byBase.keys().filter((base) => typeof base === "string");
  }

  /** Applies every delta whose base is in the pack. */
  *applyAll(): Generator<void> {
    for (const base of this.#anyById ? this.rebuilder.built : this.#byBase.keys()) {
      if (typeof base === "object" && base.type) yield* this.applyFrom(base);
    }
  }

  /** Applies the deltas that wait on one object, then those that wait on theirs, depth first. */
  *applyFrom(root: Entry): Generator<void> {
    const bases = [root];
    for (let base = bases.pop(); base; base = bases.pop()) {
      for (
        const key of this.#anyById ? [base, this.rebuilder.pack.ids.idOf(base.number)] : [base]
      ) {
        const waiting = this.#byBase.get(key) ?? [];
        this.#byBase.delete(key);
        for (const { entry, delta } of waiting) {
          this.rebuilder.apply(entry, base, delta);
          bases.push(entry);
          yield;
        }
      }
    }
  }
}
