import assert from "node:assert/strict";
import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { portableCrc32 } from "./crc.ts";

Deno.test("the portable CRC is zlib's, from any starting value", async () => {
  const property = fc.property(fc.uint8Array(), fc.nat(2 ** 32 - 1), (bytes, before) => {
    assert.equal(portableCrc32(bytes, before), crc32(bytes, before));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
