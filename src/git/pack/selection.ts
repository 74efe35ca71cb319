import type { HashKind, Oid } from "../hash.ts";
import { corrupt, type ObjectType } from "../object.ts";
import { IdTable } from "./id_table.ts";

/** An object as a walk met it. */
export interface Met {
  readonly id: Oid;
  readonly type: ObjectType;
  /** A hash of the path where it was met: versions of one file make the best deltas. */
  readonly path: number;
}

/** What a walk has made of an object. A `known` one is the other side's already. */
export type Standing = "unseen" | "chosen" | "known";

/** The objects that a walk has met, by their number in `ids`. */
export class Selection {
  readonly ids: IdTable;
  readonly #standings: Standing[] = [];
  readonly #types: ObjectType[] = [];
  readonly #paths: number[] = [];

  constructor(hash: HashKind) {
    this.ids = new IdTable(hash);
  }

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

  find(id: Oid): Met | undefined {
    const number = this.ids.numberOf(id);
    return number === undefined ? undefined : this.#met(number, id);
  }

  /** In the order that they were met: commits newest first, then trees and blobs by path. */
  *having(standing: Standing, firstCount: number = this.ids.size): Generator<Met> {
    for (let number = 0; number < firstCount; number++) {
      if (this.#standings[number] === standing) yield this.#met(number, this.ids.idOf(number));
    }
  }

  #met(number: number, id: Oid): Met {
    return { id, type: this.#types[number], path: this.#paths[number] };
  }
}
