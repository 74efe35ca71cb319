import { viewOf } from "../../bytes.ts";
import type { HashKind, Oid } from "../hash.ts";
import type { ObjectType } from "../object.ts";

export const FILE_MODE = 0o100644;
export const TREE_MODE = 0o040000;
export const SYMLINK_MODE = 0o120000;
export const SUBMODULE_MODE = 0o160000;

/** The bits of a mode that say what kind of entry it is. */
export const KIND_BITS = 0o170000;
const MAX_MODE_DIGITS = 10;

/**
 * Steps through a tree in place, as a walk meets millions of entries. An entry is an octal mode, a
 * space, a name, a NUL, and the id as bytes.
 */
export class TreeCursor {
  mode = 0;
  nameStart = 0;
  nameEnd = 0;
  readonly view: DataView;
  readonly #width: number;
  #next = 0;

  constructor(readonly bytes: Uint8Array, hash: HashKind) {
    this.view = viewOf(bytes);
    this.#width = hash.size;
  }

  /** Where the entry's id starts. */
  get idStart(): number {
    return this.nameEnd + 1;
  }

  get id(): Oid {
    return this.bytes.subarray(this.idStart, this.#next).toHex();
  }

  /** What the entry names; nothing for a submodule, whose commit is in another repository. */
  get type(): ObjectType | undefined {
    const kind = this.mode & KIND_BITS;
    return kind === TREE_MODE ? "tree" : kind === SUBMODULE_MODE ? undefined : "blob";
  }

  /** Moves to the next entry. False at the end, and at an entry that is malformed. */
  next(): boolean {
    const { bytes } = this;
    let at = this.#next;
    let mode = 0;
    const last = Math.min(at + MAX_MODE_DIGITS, bytes.length);
    for (; at < last && bytes[at] >= 0x30 && bytes[at] <= 0x37; at++) {
      mode = mode << 3 | bytes[at] - 0x30;
    }
    if (at === this.#next || at === last || bytes[at++] !== 0x20) return false;
    this.mode = mode;
    this.nameStart = at;
    while (at < bytes.length && bytes[at] !== 0) at++;
    if (at + 1 + this.#width > bytes.length) return false;
    this.nameEnd = at;
    this.#next = at + 1 + this.#width;
    return true;
  }

  /** Once `next` is false: whether that was the end of the tree. */
  isWhole(): boolean {
    return this.#next === this.bytes.length;
  }
}
