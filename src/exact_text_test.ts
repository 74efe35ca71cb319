import { deepEqual, equal } from "node:assert/strict";
import * as fc from "fast-check";
import { concat, encode } from "./bytes.ts";
import { decodeExactly, encodeExactly } from "./exact_text.ts";

Deno.test("any bytes survive an edit that adds any text", () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.string({ unit: "binary" }), (bytes, added) => {
      deepEqual(encodeExactly(added + decodeExactly(bytes)), concat([encode(added), bytes]));
    }),
    { seed: 1, examples: [[Uint8Array.of(0xfc), "💩"]] },
  );
  equal(decodeExactly(encode("grüße")), "grüße");
});
