import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { noise } from "../../tests/support/packs.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { concat } from "../bytes.ts";
import { inflateFirst, inflateInto } from "./inflater.ts";

Deno.test("the inflater finds a stream's end, reports each fault, and then works again", () => {
  const content = noise(5000, 1);
  const stored = new Uint8Array(deflateSync(content));
  const faults: [Uint8Array, number, RegExp][] = [
    [stored.subarray(0, -1), 5001, /unexpected end/],
    [stored.with(-1, stored.at(-1)! ^ 1), 5001, /incorrect data check/],
    [stored.subarray(1), 5001, /header/],
    [stored, 5000, /not the size/],
    [stored, 5002, /not the size/],
  ];
  for (const [input, size, cause] of faults) {
    assert.throws(() => inflateInto(input, new Uint8Array(size)), cause);
    const room = new Uint8Array(5001);
    assert.equal(inflateInto(concat([stored, content]), room), stored.length);
    assert.deepEqual(room.subarray(0, -1), content);
  }
  assert.deepEqual(inflateFirst(stored.subarray(0, 512), 32), content.subarray(0, 32));
});

Deno.test("a fresh process reads objects that git stored uncompressed", async () => {
  using box = new Sandbox();
  box.init("clone");
  box.git("clone", "config", "core.compression", "0");
  box.commit("clone", "first", { "small.txt": "a".repeat(1000), "large.txt": "a".repeat(9000) });
  assert.match(await box.ok("clone", "fsck"), /^checked 4 object/);
});
