import { deepEqual } from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { noise } from "../../../tests/support/packs.ts";
import { MAX_UNDEFLATED_BYTES, undeflated } from "./undeflated.ts";

Deno.test("zlib reads back a stored block of any size, whose sums may be as large as can be", () => {
  for (const size of [0, 1, 255, 256, 5552, 40_000, MAX_UNDEFLATED_BYTES]) {
    for (const bytes of [noise(size, size), new Uint8Array(size).fill(0xff)]) {
      deepEqual(new Uint8Array(inflateSync(undeflated(bytes))), bytes);
    }
  }
});
