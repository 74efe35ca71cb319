import { refusal, type WaymarkError } from "../../../errors.ts";
import type { Config } from "../../config.ts";
import type { HashKind, Oid } from "../../hash.ts";
import { IdTable } from "../../id_table.ts";
import { IntList } from "../../int_list.ts";
import type { ObjectType } from "../../object.ts";
import { MAX_GITMODULES_BYTES, MAX_TREE_DEPTH } from "../../pack/limits.ts";
import type { ObjectSource } from "../store.ts";
import type { Fault } from "./fault.ts";
import { checkGitmodules } from "./gitmodules.ts";
import { checkCommit, checkTag } from "./headed.ts";
import { checkTree, type TreeVisitor } from "./tree.ts";

/** Says whether to let a harmless fault through, by git's name for it. */
export type Tolerance = (fault: string) => boolean;

/** The faults that git's `receive.fsck.<name>` settings let through. */
export function toleranceOf(config: Config): Tolerance {
  return (fault) => /^(ignore|warn)$/i.test(config.get(`receive.fsck.${fault}`) ?? "");
}

/** How a set of objects hangs together. */
export interface Shape {
  /** The objects that no other one names. */
  readonly roots: readonly Oid[];
  /** Whether every object that they name is among them. */
  readonly closed: boolean;
}

const PRESENT = 1;
const NAMED = 2;
const END = -1;

/** Checks each object of a set as `git fsck` would, and that they agree on each other's types. */
export class Inspector {
  readonly #ids: IdTable;
  // By number in `#ids`.
  readonly #types: ObjectType[] = [];
  readonly #marks: number[] = [];
  /** Each tree's subtrees, then `END`; and by number, where in that list a tree's own start. */
  readonly #subtrees = new IntList();
  readonly #subtreesAt = new IntList();
  readonly #gitmodules = new Set<Oid>();

  constructor(readonly hash: HashKind, readonly tolerates: Tolerance) {
    this.#ids = new IdTable(hash);
    this.#subtrees.push(END);
  }

  /** Throws a refusal if the object is not sound. A blob's bytes are not needed. */
  readonly inspect = (id: Oid, type: ObjectType, bytes?: Uint8Array): void => {
    const number = this.#mark(this.#ids.add(id), type, PRESENT);
    if (type === "blob") return;
    const faults = type === "tree"
      ? this.#checkTree(number, bytes!)
      : (type === "commit" ? checkCommit : checkTag)(bytes!, this.hash, this.#link);
    const fault = faults.find(({ name, harmless }) => !(harmless && this.tolerates(name)));
    if (fault) throw unsound(`${type} ${id}`, fault);
  };

  /** Once every object has been seen. Throws if folders nest too deep. */
  summary(): Shape {
    this.#checkDepth();
    const roots = this.#marks.keys().filter((number) => this.#marks[number] === PRESENT);
    return {
      roots: Array.from(roots, (number) => this.#ids.idOf(number)),
      closed: !this.#marks.includes(NAMED),
    };
  }

  /** The type of an object, if it has seen it. */
  typeOf(id: Oid): ObjectType | undefined {
    const number = this.#ids.numberOf(id) ?? -1;
    return this.#marks[number] & PRESENT ? this.#types[number] : undefined;
  }

  /** The objects that are named, and that it has not seen. */
  *absent(): Generator<{ readonly id: Oid; readonly type: ObjectType }> {
    for (let at = this.#marks.indexOf(NAMED); at >= 0; at = this.#marks.indexOf(NAMED, at + 1)) {
      yield { id: this.#ids.idOf(at), type: this.#types[at] };
    }
  }

  /** Once every object can be read: checks each `.gitmodules` that the trees name. */
  checkSubmodules(objects: ObjectSource): void {
    for (const id of this.#gitmodules) {
      const size = objects.header(id)?.size;
      if (size === undefined) continue;
      const fault = size > MAX_GITMODULES_BYTES
        ? { name: "gitmodulesLarge", detail: "it is too large to check" }
        : checkGitmodules(objects.find(id)!.bytes);
      if (fault) throw unsound(`.gitmodules ${id}`, fault);
    }
  }

  readonly #link = (id: Oid, type: ObjectType): void => {
    this.#mark(this.#ids.add(id), type, NAMED);
  };

  #mark(number: number, type: ObjectType, mark: number): number {
    if (number === this.#types.length) {
      this.#types.push(type);
      this.#marks.push(mark);
      this.#subtreesAt.push(0);
    } else if (this.#types[number] === type) {
      this.#marks[number] |= mark;
    } else {
      const detail = `it is used as a ${this.#types[number]} and as a ${type}`;
      throw unsound(`object ${this.#ids.idOf(number)}`, { name: "badType", detail });
    }
    return number;
  }

  readonly #visitor: TreeVisitor = {
    entry: ({ type, view, idStart }) => {
      if (!type) return;
      const named = this.#mark(this.#ids.addAt(view, idStart), type, NAMED);
      if (type === "tree") this.#subtrees.push(named);
    },
    gitmodules: (id) => this.#gitmodules.add(id),
  };

  #checkTree(number: number, bytes: Uint8Array): Fault[] {
    this.#subtreesAt.set(number, this.#subtrees.length);
    const fault = checkTree(bytes, this.hash, this.#visitor);
    this.#subtrees.push(END);
    return fault ? [fault] : [];
  }

  #checkDepth(): void {
    if (this.#ids.size <= MAX_TREE_DEPTH) return;
    const heights = new Uint16Array(this.#ids.size);
    const heightOf = (tree: number, depth: number): number => {
      if (depth + heights[tree] > MAX_TREE_DEPTH) {
        const detail = `folders nest more than ${MAX_TREE_DEPTH} deep`;
        throw unsound(`tree ${this.#ids.idOf(tree)}`, { name: "treeTooDeep", detail });
      }
      if (heights[tree] > 0) return heights[tree];
      let below = 0;
      for (let at = this.#subtreesAt.at(tree); this.#subtrees.at(at) !== END; at++) {
        below = Math.max(below, heightOf(this.#subtrees.at(at), depth + 1));
      }
      return heights[tree] = below + 1;
    };
    for (let number = 0; number < heights.length; number++) heightOf(number, 0);
  }
}

function unsound(what: string, { name, detail, harmless }: Fault): WaymarkError {
  const allow =
    `, or have the operator set receive.fsck.${name} to ignore in the repository's config`;
  return refusal(
    `${what} is not sound: ${detail} (${name})`,
    `rewrite the history without it${harmless ? allow : ""}`,
  );
}
