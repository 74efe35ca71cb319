import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { noise } from "../../tests/support/packs.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { concat } from "../bytes.ts";
import { inflateInto, inflateStart, nativeInflater, portableInflater } from "./inflater.ts";

for (const create of [portableInflater, nativeInflater]) {
  Deno.test(`${create.name} finds a stream's end, reports each fault, and then works again`, () => {
    const inflater = create();
    const content = noise(5000, 1);
    const stored = new Uint8Array(deflateSync(content));
    const faults: [Uint8Array, number, RegExp][] = [
      [stored.subarray(0, -1), 5001, /unexpected end/],
      [stored.with(-1, stored.at(-1)! ^ 1), 5001, /incorrect data check/],
      [stored.subarray(1), 5001, /header/],
      [Uint8Array.fromHex("78bb0102030400"), 5001, /dictionary/],
      [stored, 5000, /not the size/],
      [stored, 5002, /not the size/],
    ];
    for (const [input, size, cause] of faults) {
      assert.throws(() => inflateInto(input, new Uint8Array(size), inflater), cause);
      const room = new Uint8Array(5001);
      assert.equal(inflateInto(concat([stored, content]), room, inflater), stored.length);
      assert.deepEqual(room.subarray(0, -1), content);
    }
    assert.deepEqual(inflateStart(stored.subarray(0, 512), 32, inflater), content.subarray(0, 32));
  });
}

Deno.test("a fresh process reads objects that git stored uncompressed", async () => {
  using box = new Sandbox();
  box.init("clone");
  box.git("clone", "config", "core.compression", "0");
  box.commit("clone", "first", { "small.txt": "a".repeat(1000), "large.txt": "a".repeat(9000) });
  assert.match(await box.ok("clone", "fsck"), /^checked 4 object/);
});

Deno.test("a fresh process notices a changed byte in a loose object", async () => {
  using box = new Sandbox();
  box.init("clone");
  box.git("clone", "config", "core.compression", "0");
  const id = box.commit("clone", "first", { "a.txt": "a" });
  const path = box.path(`clone/.git/objects/${id.slice(0, 2)}/${id.slice(2)}`);
  const stored = Deno.readFileSync(path);
  Deno.chmodSync(path, 0o644);
  Deno.writeFileSync(path, stored.with(-8, stored.at(-8)! ^ 1));
  const { code, stderr } = await box.waymark("clone", ["why", "HEAD"]);
  assert.equal(code, 1);
  assert.match(stderr, /incorrect data check/);
});
