import { allocate } from "../pack/allocate.ts";
import { BaseCache } from "../pack/base_cache.ts";

const LARGEST_RING = 16 * 1024 * 1024;
const LARGE_OBJECT_BYTES = 48 * 1024 * 1024;

/** The position of what has not been placed. */
export const NOWHERE = -LARGEST_RING;

/** Where a workbench last put something. */
export interface Placed {
  /** Counts every byte that the ring has ever handed out before it. */
  position: number;
  length: number;
}

/**
 * Memory for the objects that an indexer builds, each needed only until its deltas are built. They
 * go round one buffer, so that a history of gigabytes makes no garbage. Large ones get their own.
 */
export class Workbench {
  readonly #ring: Uint8Array;
  readonly #largest: number;
  readonly #large = new BaseCache<Placed, { readonly bytes: Uint8Array }>(LARGE_OBJECT_BYTES);
  #next = 0;

  constructor(packBytes: number) {
    this.#ring = new Uint8Array(Math.min(4 * packBytes, LARGEST_RING));
    this.#largest = Math.floor(this.#ring.length / 16);
  }

  /** Room for an object, and one byte more. What `get` has just returned is not disturbed. */
  place(placed: Placed, length: number): Uint8Array {
    placed.length = length;
    if (length >= this.#largest) {
      const room = allocate(length + 1);
      this.#large.set(placed, { bytes: room.subarray(0, length) });
      return room;
    }
    const left = this.#ring.length - this.#next % this.#ring.length;
    placed.position = this.#next + (length < left ? 0 : left);
    this.#next = placed.position + length;
    const start = placed.position % this.#ring.length;
    return this.#ring.subarray(start, start + length + 1);
  }

  /** What was placed, if it is still here. */
  get(placed: Placed): Uint8Array | undefined {
    if (placed.length >= this.#largest) return this.#large.get(placed)?.bytes;
    // The next placing may skip the end of the ring, and then take as much again.
    const isSafe = this.#next - placed.position < this.#ring.length - 2 * this.#largest;
    const start = placed.position % this.#ring.length;
    return isSafe ? this.#ring.subarray(start, start + placed.length) : undefined;
  }
}
