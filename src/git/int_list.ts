/** A list of 32-bit integers. A long array of numbers takes twice the room, all on the heap. */
export class IntList {
  length = 0;
  #items = new Int32Array(16);

  at(index: number): number {
    return this.#items[index];
  }

  set(index: number, value: number): void {
    this.#items[index] = value;
  }

  push(value: number): void {
    if (this.length === this.#items.length) {
      this.#items = new Int32Array(this.#items.buffer.transfer(2 * this.#items.byteLength));
    }
    this.#items[this.length++] = value;
  }
}
