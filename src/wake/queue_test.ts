import assert from "node:assert/strict";
import { Queue } from "./queue.ts";

/** A queue whose jobs end only when the test says, and whose waits are too long to pass. */
function harness(concurrency: number) {
  const started: string[] = [];
  const waits: number[] = [];
  const endings = new Map<string, (succeeded: boolean) => void>();
  const queue = new Queue<string>((job, retryMs) => {
    started.push(job);
    waits.push(retryMs);
    return new Promise((resolve) => endings.set(job, resolve));
  }, { firstRetryMs: 60_000, onIdle: () => {} });
  queue.concurrency = concurrency;
  const end = async (job: string, succeeded: boolean) => {
    endings.get(job)!(succeeded);
    await Promise.resolve();
  };
  return { queue, started, waits, end, [Symbol.dispose]: () => queue.clear() };
}

Deno.test("jobs start in order, no more at once than the rule allows", async () => {
  using run = harness(2);
  for (const job of "abcd") run.queue.add(job);
  assert.deepEqual(run.started, ["a", "b"]);
  await run.end("b", true);
  assert.deepEqual(run.started, ["a", "b", "c"]);
});

Deno.test("one job that keeps failing waits longer each time, and holds up no other", async () => {
  using run = harness(1);
  run.queue.add("bad");
  for (let round = 0; round < 4; round++) {
    await run.end("bad", false);
    run.queue.hurry();
  }
  await run.end("bad", false);
  assert.deepEqual(run.waits, [60_000, 120_000, 240_000, 300_000, 300_000]);
  run.queue.add("good");
  assert.equal(run.started.at(-1), "good");
});

Deno.test("when different jobs fail in a row, the whole rule pauses", async () => {
  using run = harness(1);
  for (const job of "abc") run.queue.add(job);
  await run.end("a", false);
  await run.end("b", false);
  assert.deepEqual(run.started, ["a", "b"]);
  run.queue.hurry();
  assert.deepEqual(run.started, ["a", "b", "c"]);
});

Deno.test("a job dropped while it runs is not tried again", async () => {
  using run = harness(1);
  run.queue.add("a");
  run.queue.drop("a");
  await run.end("a", false);
  run.queue.hurry();
  assert.deepEqual(run.started, ["a"]);
  assert.ok(run.queue.idle);
});
