import { deepEqual, equal, rejects } from "node:assert/strict";
import { Sandbox } from "../tests/support/sandbox.ts";
import { startWorker } from "./workers.ts";

interface Sample {
  relay(name: string, value: number): number;
  never(): void;
  fail(): void;
}

function sample(box: Sandbox, offer: object = {}) {
  const code = box.write(
    "sample.js",
    `import { joinSupervisor } from ${JSON.stringify(import.meta.resolve("./workers.ts"))};
     const supervisor = joinSupervisor({
       relay: (name, value) => supervisor.ask(name, value),
       never: () => new Promise(() => {}),
       fail() { throw new Error("it broke"); },
     });`,
  );
  return startWorker<Sample>(new URL(`file://${code}`), {}, offer);
}

Deno.test("each call gets its own answer, and closing waits for them all", async () => {
  using box = new Sandbox();
  const held = Promise.withResolvers<number>();
  const worker = sample(box, { slow: () => held.promise, double: (value: number) => value * 2 });
  const slow = worker.ask("relay", "slow", 0);
  equal(await worker.ask("relay", "double", 21), 42);
  const closing = worker.close();
  held.resolve(7);
  deepEqual(await Promise.all([slow, closing]), [7, undefined]);
  await rejects(worker.ask("relay", "double", 1), /the worker has ended/);
});

Deno.test("an error is an answer, and only what was offered can be called", async () => {
  using box = new Sandbox();
  const worker = sample(box);
  await rejects(worker.ask("fail"), /it broke/);
  await rejects(worker.ask("relay", "toString", 0));
  await worker.close();
});

Deno.test("nobody is left waiting for a worker that crashed", async () => {
  using box = new Sandbox();
  const worker = sample(box);
  const asked = worker.ask("never");
  worker.tell("fail");
  await rejects(asked, /a worker stopped: .*it broke/);
  await rejects(worker.crashed, /it broke/);
  await rejects(worker.ask("never"), /it broke/);
  await worker.close();
});
