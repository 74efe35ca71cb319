import { equal } from "node:assert/strict";
import * as fc from "fast-check";
import { redactLine, textRemover } from "./edit.ts";
import { lineRemains, textRemains } from "./remains.ts";

const word = fc.constantFrom("a", "ab", "1", "record", "redacted", '"', "\n", "[REDACTED]", "RED");
const text = fc.array(word, { maxLength: 4 }).map((words) => words.join(""));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(1, 12, null, true),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(text, tie("value"), { maxKeys: 3 }),
  ),
}));
const line = fc.oneof(
  text,
  fc.dictionary(text, value).map((fields) => JSON.stringify({ id: "a1", ...fields }, null, " ")),
  fc.dictionary(text, value).map((record) => JSON.stringify({ id: "e", agent: "codex", record })),
);

Deno.test("whatever redactions make of a line is accepted as what remains of it", async () => {
  const steps = fc.array(fc.tuple(text, fc.constantFrom([], [], [], ["e"])), { maxLength: 3 });
  await fc.assert(
    fc.property(line, steps, (before, steps) => {
      const after = steps.reduce(
        (line, [text, events]) => redactLine(line, events, textRemover([text])),
        before,
      );
      return lineRemains(after, before);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("a text remains only in its own order, and a mask only where something was", () => {
  equal(textRemains("a[REDACTED]c[REDACTED]", "abcd"), true);
  for (const after of ["ac", "abcde", "c[REDACTED]a", "ab[REDACTED]cd", "abc[REDACTED]bcd"]) {
    equal(textRemains(after, "abcd"), false, after);
  }
});
