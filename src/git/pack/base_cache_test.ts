import { deepEqual, ok } from "node:assert/strict";
import { BaseCache } from "./base_cache.ts";

Deno.test("a cache counts all the memory that its objects keep, and a shared buffer once", () => {
  const keys = Array.from({ length: 100 }, (_, key) => key);
  const keptOf = (bufferFor: () => ArrayBuffer) => {
    const cache = new BaseCache(100_000);
    for (const key of keys) cache.set(key, { bytes: new Uint8Array(bufferFor(), 0, 1) });
    return keys.filter((key) => cache.get(key)).length;
  };
  const shared = new ArrayBuffer(10_000);
  ok(keptOf(() => shared) === keys.length);
  ok(keptOf(() => new ArrayBuffer(10_000)) <= 10);
});

Deno.test("a cache that is cleared forgets both generations", () => {
  const cache = new BaseCache<number, { bytes: Uint8Array }>(5000);
  const keys = [0, 1, 2, 3];
  for (const key of keys) cache.set(key, { bytes: new Uint8Array(900) });
  cache.clear();
  deepEqual(keys.filter((key) => cache.get(key)), []);
});
