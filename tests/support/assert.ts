// Deno 2.9's `node:assert/strict` gives the loose comparisons as its named exports, so that
// `equal(1, "1")` passes. `deno.json` maps that module to this one.
export {
  AssertionError,
  deepStrictEqual,
  deepStrictEqual as deepEqual,
  doesNotMatch,
  doesNotReject,
  doesNotThrow,
  fail,
  match,
  notDeepStrictEqual as notDeepEqual,
  notStrictEqual as notEqual,
  ok,
  partialDeepStrictEqual,
  rejects,
  strict as default,
  strictEqual,
  strictEqual as equal,
  throws,
} from "node:assert";
