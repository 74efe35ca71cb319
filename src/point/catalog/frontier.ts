import type { Oid } from "../../git/hash.ts";

/**
 * The Points that a walk from some tips has yet to meet. Most of a lineage is one line, so one id is
 * kept beside the set: comparing it is several times cheaper than hashing it.
 */
export class Frontier {
  #one?: Oid;
  readonly #others: Set<Oid>;

  constructor(tips: readonly Oid[]) {
    this.#others = new Set(tips);
  }

  ids(): Oid[] {
    return this.#one === undefined ? [...this.#others] : [this.#one, ...this.#others];
  }

  get size(): number {
    return this.#others.size + (this.#one === undefined ? 0 : 1);
  }

  has(id: Oid): boolean {
    return id === this.#one || (this.#others.size > 0 && this.#others.has(id));
  }

  /**
   * Those of some Points, which come children first, that the tips reach. As each is given, its
   * parents have taken its place here.
   */
  *through<T extends { readonly id: Oid }>(
    points: Iterable<T>,
    parentsOf: (point: T) => readonly Oid[],
  ): Generator<T> {
    if (this.size === 0) return;
    for (const point of points) {
      if (point.id === this.#one) this.#one = undefined;
      else if (!this.#others.delete(point.id)) continue;
      for (const parent of parentsOf(point)) this.#add(parent);
      yield point;
      if (this.size === 0) return;
    }
  }

  #add(id: Oid): void {
    if (this.has(id)) return;
    if (this.#one === undefined) this.#one = id;
    else this.#others.add(id);
  }
}
