import { viewOf } from "../bytes.ts";
import type { HashKind, Oid } from "./hash.ts";

const FIRST_CAPACITY = 16;
/** The ids in a tree are whatever its author typed, so where they fall must not be predictable. */
const SEED = Math.random() * 2 ** 32 | 0;

const scratch = new Uint8Array(32);
const scratchView = viewOf(scratch);

/**
 * Numbers object ids from 0, in the order that they are added. It works on their bytes: a walk
 * meets each id many times, and making a string of it each time would be most of the walk.
 */
export class IdTable {
  size = 0;
  /** The bytes of one id. */
  readonly width: number;
  #ids: Uint8Array<ArrayBuffer>;
  /** Every id, one after another. Good until the next is added. */
  view: DataView;
  /** Open addressing, at most half full. A slot holds an id's number plus one. */
  #slots = new Int32Array(2 * FIRST_CAPACITY);

  constructor(readonly hash: HashKind) {
    this.width = hash.size;
    this.#ids = new Uint8Array(FIRST_CAPACITY * hash.size);
    this.view = viewOf(this.#ids);
  }

  /** The number of the id whose bytes are at `at`. A new id gets the next number. */
  addAt(source: DataView, at: number): number {
    const slot = this.#slotOf(source, at);
    if (this.#slots[slot] !== 0) return this.#slots[slot] - 1;
    for (let word = 0; word < this.width; word += 4) {
      this.view.setInt32(this.size * this.width + word, source.getInt32(at + word, true), true);
    }
    this.#slots[slot] = ++this.size;
    if (2 * this.size === this.#slots.length) this.#grow();
    return this.size - 1;
  }

  add(id: Oid): number {
    scratch.setFromHex(id);
    return this.addAt(scratchView, 0);
  }

  numberOf(id: Oid): number | undefined {
    scratch.setFromHex(id);
    return this.numberAt(scratchView, 0);
  }

  numberAt(source: DataView, at: number): number | undefined {
    const held = this.#slots[this.#slotOf(source, at)];
    return held === 0 ? undefined : held - 1;
  }

  has(id: Oid): boolean {
    return this.numberOf(id) !== undefined;
  }

  /** Good until the next id is added. */
  bytesOf(number: number): Uint8Array {
    return this.#ids.subarray(number * this.width, (number + 1) * this.width);
  }

  idOf(number: number): Oid {
    return this.bytesOf(number).toHex();
  }

  copy(): IdTable {
    const copy = new IdTable(this.hash);
    copy.size = this.size;
    copy.#ids = this.#ids.slice();
    copy.view = viewOf(copy.#ids);
    copy.#slots = this.#slots.slice();
    return copy;
  }

  /** Every number, in the order of the ids. */
  sorted(): Uint32Array {
    // The built-in numeric sort does nearly all of it, on keys of an id's first bits and its number.
    const spread = 2 ** (32 - Math.clz32(this.size));
    const keys = new Float64Array(this.size);
    const numbers = new Uint32Array(this.size);
    for (let number = 0; number < this.size; number++) {
      keys[number] = (this.view.getUint32(number * this.width) >>> 6) * spread + number;
    }
    keys.sort();
    for (let at = 0; at < this.size; at++) numbers[at] = keys[at] % spread;
    for (let start = 0, end = 1; start < keys.length; start = end++) {
      while (keys[end] - numbers[end] === keys[start] - numbers[start]) end++;
      if (end - start === 1) continue;
      numbers.subarray(start, end).sort((a, b) => this.idOf(a) < this.idOf(b) ? -1 : 1);
    }
    return numbers;
  }

  /** The slot that holds this id, or the free one where it belongs. */
  #slotOf(source: DataView, at: number): number {
    const width = this.width;
    const mask = this.#slots.length - 1;
    let mixed = SEED;
    for (let word = 0; word < width; word += 4) {
      mixed = Math.imul(mixed ^ source.getInt32(at + word, true), 0x9e3779b1);
      mixed ^= mixed >>> 15;
    }
    for (let slot = mixed & mask;; slot = (slot + 1) & mask) {
      if (this.#slots[slot] === 0) return slot;
      const start = (this.#slots[slot] - 1) * width;
      let word = 0;
      while (
        word < width && this.view.getInt32(start + word, true) === source.getInt32(at + word, true)
      ) word += 4;
      if (word === width) return slot;
    }
  }

  #grow(): void {
    this.#ids = new Uint8Array(this.#ids.buffer.transfer(2 * this.#ids.length));
    this.view = viewOf(this.#ids);
    this.#slots = new Int32Array(2 * this.#slots.length);
    for (let number = 0; number < this.size; number++) {
      this.#slots[this.#slotOf(this.view, number * this.width)] = number + 1;
    }
  }
}
