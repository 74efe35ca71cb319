import { deepEqual, equal, throws } from "node:assert/strict";

Deno.test("the tests' assertions are strict", () => {
  throws(() => equal(null, undefined));
  throws(() => deepEqual([1], ["1"]));
});
