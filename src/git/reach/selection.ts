import type { HashKind, Oid } from "../hash.ts";
import { IdTable } from "../id_table.ts";
import { corrupt, type ObjectType } from "../object.ts";

/** An object as a walk met it. */
export interface Met {
  readonly id: Oid;
  readonly type: ObjectType;
}

/** What a walk has made of an object. A `known` one is the other side's already. */
export type Standing = "unseen" | "chosen" | "known";

/** The objects that a walk has met, by their number in `ids`. */
export class Selection {
  #standings: Standing[] = [];
  #types: ObjectType[] = [];
  #paths: number[] = [];

  constructor(hash: HashKind, readonly ids: IdTable = new IdTable(hash)) {}

  /** An object's standing. Throws if it was met before as another type. */
  meet(number: number, type: ObjectType): Standing {
    if (number === this.#types.length) {
      this.#standings.push("unseen");
      this.#types.push(type);
      this.#paths.push(0);
    } else if (this.#types[number] !== type) {
      const id = this.ids.idOf(number);
      throw corrupt("the history", `it uses ${id} as a ${this.#types[number]} and as a ${type}`);
    }
    return this.#standings[number];
  }

  set(number: number, standing: Standing, path: number = 0): void {
    this.#standings[number] = standing;
    this.#paths[number] = path;
  }

  /** Gives a standing to an object that has none. False if it had one. */
  add(id: Oid, type: ObjectType, standing: Standing): boolean {
    const number = this.ids.add(id);
    const isNew = this.meet(number, type) === "unseen";
    if (isNew) this.set(number, standing);
    return isNew;
  }

  standingOf(id: Oid): Standing {
    return this.#standings[this.ids.numberOf(id) ?? -1] ?? "unseen";
  }

  standingAt(number: number): Standing {
    return this.#standings[number];
  }

  typeAt(number: number): ObjectType {
    return this.#types[number];
  }

  /** A hash of the path where it was met: versions of one file make the best deltas. */
  pathAt(number: number): number {
    return this.#paths[number];
  }

  /** In the order that they were met: commits newest first, then trees and blobs by path. */
  numbers(standing: Standing): number[] {
    const numbers: number[] = [];
    for (let number = 0; number < this.ids.size; number++) {
      if (this.#standings[number] === standing) numbers.push(number);
    }
    return numbers;
  }

  *having(standing: Standing): Generator<Met> {
    for (const number of this.numbers(standing)) {
      yield { id: this.ids.idOf(number), type: this.#types[number] };
    }
  }

  /** Makes an object unseen again. */
  drop(id: Oid): void {
    const number = this.ids.numberOf(id);
    if (number !== undefined) this.set(number, "unseen");
  }

  /** One that can be changed by itself, in which only the first objects have been seen. */
  copy(firstCount: number): Selection {
    const copy = new Selection(this.ids.hash, this.ids.copy());
    copy.#standings = this.#standings.slice().fill("unseen", firstCount);
    copy.#types = this.#types.slice();
    copy.#paths = this.#paths.slice();
    return copy;
  }
}
