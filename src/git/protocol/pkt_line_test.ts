import assert from "node:assert/strict";
import * as fc from "fast-check";
import { concat, decode, encode } from "../../bytes.ts";
import { WaymarkError } from "../../errors.ts";
import { DELIMITER, FLUSH, lengthPrefix, packetLines, PacketReader } from "./pkt_line.ts";
import { dataBand, onBand } from "./side_band.ts";

function* cut(bytes: Uint8Array, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

Deno.test("packets are framed as in git's documents", () => {
  assert.equal(lengthPrefix(1), "0005");
  assert.equal(lengthPrefix(0), "0004");
  assert.equal(decode(packetLines(["foobar", "é"])), "000bfoobar\n0007é\n");
  assert.throws(() => lengthPrefix(65_517), /too long/);
});

Deno.test("sections and the bytes after them survive being cut anywhere", async () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }));
  const property = fc.property(
    lines,
    lines,
    fc.uint8Array(),
    fc.integer({ min: 1, max: 40 }),
    async (first, second, tail, size) => {
      const bytes = concat([packetLines(first), DELIMITER, packetLines(second), FLUSH, tail]);
      const reader = new PacketReader(cut(bytes, size));
      assert.deepEqual(await reader.section(), { lines: first, end: "delimiter" });
      assert.deepEqual(await reader.section(), { lines: second, end: "flush" });
      assert.deepEqual(concat(await Array.fromAsync(reader.rest())), tail);
    },
  );
  await fc.assert(property, { seed: 1 });
});

Deno.test("bad lengths, cut packets and overlong messages are refused", async () => {
  for (const text of ["0003", "fff1", "<htm", "00-5a", "0009abc", "00"]) {
    await assert.rejects(new PacketReader([encode(text)]).section(), WaymarkError, text);
  }
  const long = new PacketReader([packetLines(["one", "two"])]);
  await assert.rejects(long.section(10), /longer than 10 bytes/);
});

Deno.test("the side band separates data from progress, and throws errors", async () => {
  const data = new Uint8Array(200_000).map((_, at) => at);
  const bytes = concat([onBand("progress", "half way"), onBand("data", data), FLUSH]);
  const band = dataBand(new PacketReader(cut(bytes, 5000)));
  assert.deepEqual(concat(await Array.fromAsync(band)), data);

  const broken = new PacketReader([onBand("error", "disk full\n")]);
  await assert.rejects(Array.fromAsync(dataBand(broken)), /the remote said: disk full/);
  await assert.rejects(Array.fromAsync(dataBand(new PacketReader([]))), /hung up/);
});
