import assert from "node:assert/strict";
import * as fc from "fast-check";
import { noise } from "../../../tests/support/packs.ts";
import { concat } from "../../bytes.ts";
import { SHA1 } from "../hash.ts";
import { DeltaEncoder } from "../outgoing/delta_encoder.ts";
import { applyDelta } from "./delta.ts";
import { encodeEntryHeader, parseEntryHeader } from "./entry.ts";

Deno.test("a delta rebuilds its target, whatever was moved, cut or repeated", async () => {
  const parts = fc.array(fc.tuple(fc.nat(5), fc.constantFrom(0, 1, 15, 16, 33, 200, 70_000)), {
    maxLength: 8,
  })
    .map((list) =>
      concat(list.map(([seed, length]) => seed ? noise(length, seed) : new Uint8Array(length)))
    );
  const property = fc.property(parts, parts, (base, target) => {
    const delta = new DeltaEncoder(base).encode(target, Infinity)!;
    assert.equal(applyDelta(base, delta).toHex(), target.toHex());
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a small edit makes a small delta, and one over its limit is given up", () => {
  const base = noise(100_000, 1);
  const encoder = new DeltaEncoder(base);
  const edited = concat([base.subarray(0, 5001), noise(10, 2), base.subarray(5007)]);
  assert.ok(encoder.encode(edited, Infinity)!.length < 40);
  assert.equal(encoder.encode(noise(100_000, 3), 50_000), undefined);
});

Deno.test("an entry's header reads back, with sizes and distances past 32 bits", async () => {
  const large = fc.nat(45).chain((bits) =>
    fc.integer({ min: -1, max: 1 }).map((off) => 2 ** bits + off)
  );
  const property = fc.property(large, large, (size, distance) => {
    const kind = { type: "ofs-delta", size, distance } as const;
    const bytes = encodeEntryHeader(kind);
    assert.deepEqual(parseEntryHeader(bytes, SHA1), { ...kind, length: bytes.length });
  });
  await fc.assert(property, { seed: 1 });
});
