import { deepEqual, doesNotMatch, throws } from "node:assert/strict";
import * as z from "zod/mini";
import { formatJson, jsonList, MAX_JSON_DEPTH, parseJson } from "./json.ts";

const rules = z.object({ rules: z.array(z.strictObject({ run: z.string() })) });

Deno.test("a byte order mark and CRLF make no difference", () => {
  deepEqual(parseJson(rules, '\uFEFF{\r\n"rules": []\r\n}', "file"), { rules: [] });
});

Deno.test("a mistake is named with its place", () => {
  throws(
    () => parseJson(rules, '{"rules":[{"run":1}]}', "file"),
    /file: rules\[0\].run: expected string/,
  );
  throws(() => parseJson(rules, '{"rules":[{"run":"","x":1}]}', "file"), /unknown field "x"/);
  throws(() => parseJson(rules, '{\n"rules": [],\n}', "file"), /not valid JSON.*line 3 column 1/);
});

Deno.test("a file that PowerShell saved as UTF-16 is named as that", () => {
  const saved = Uint16Array.from('\uFEFF{"rules":[]}', (char) => char.charCodeAt(0));
  throws(() => parseJson(rules, new Uint8Array(saved.buffer), "file"), /it is UTF-16/);
});

Deno.test("an error never quotes the content", () => {
  for (const text of ["hunter2", '{"padding padding padding": hunter2, "more padding": 1}']) {
    throws(() => parseJson(rules, text, "file"), (error: Error) => {
      doesNotMatch(error.message, /hunter2/);
      return true;
    });
  }
});

Deno.test("nesting is accepted up to the limit and refused past it", () => {
  const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  parseJson(z.unknown(), nested(MAX_JSON_DEPTH), "file");
  throws(() => parseJson(z.unknown(), nested(1_000_000), "file"), /nests deeper than 256/);
});

Deno.test("the pieces of a list make up its JSON, however its items come", () => {
  const lists = Array.from({ length: 200 }, (_, length) => Array(length).fill({ a: [1], b: [] }));
  for (const items of lists) {
    let text = "";
    const list = jsonList((piece) => text += piece);
    for (const part of [[], items.slice(0, 70), [], items.slice(70)]) list.add(part);
    list.end();
    deepEqual(text, formatJson(items));
  }
});
