import assert from "node:assert/strict";
import * as fc from "fast-check";
import { noise } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { CHUNK_BYTES, openBytes } from "./stored_bytes.ts";

Deno.test("any range reads right, from files that together outgrow the cache", async () => {
  using box = new Sandbox();
  using opened = new DisposableStack();
  const files = [9_000_000, 70_001, 1000].map((size) => {
    const bytes = noise(size, size);
    Deno.writeFileSync(box.path(`${size}`), bytes);
    return { bytes, stored: opened.use(openBytes(box.path(`${size}`))) };
  });
  const lengths = fc.oneof(fc.nat(50), fc.nat(12_000), fc.nat(2 * CHUNK_BYTES));
  const property = fc.property(fc.nat(2), fc.nat(10_000), lengths, (which, share, length) => {
    const { bytes, stored } = files[which];
    const offset = Math.floor(share / 9_900 * bytes.length);
    const expected = bytes.subarray(offset, offset + length).toBase64();
    const kept = stored.read(offset, length);
    assert.ok(stored.peek(offset, length).toBase64() === expected);
    files[0].stored.peek(share * 800, length);
    assert.ok(kept.toBase64() === expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
