import assert from "node:assert/strict";
import { judgeUse } from "./use.ts";

/** A run that spends an equal share of its minutes at each of these. */
const run = (minutes: number, megabytes: number[], files: number[]) =>
  Array.from({ length: minutes * 60 }, (_, second) => {
    const pick = (values: number[]) => values[Math.floor(second / (minutes * 60) * values.length)];
    return { at: second * 1000, megabytes: pick(megabytes), files: pick(files) };
  });

Deno.test("a rise that slows is still growth, but a warm-up is not", () => {
  assert.deepEqual(judgeUse(run(10, [310, 372, 398], [192, 198, 218])).faults, [
    "the server's memory in MB grew from 310 to 398",
    "the server's open files grew from 192 to 218",
  ]);
  assert.deepEqual(judgeUse(run(4, [100, 200, 210, 205], [30, 170, 170, 172])).faults, []);
  assert.match(judgeUse(run(2, [100, 200], [30])).lines.at(-1)!, /too short to judge/);
});
