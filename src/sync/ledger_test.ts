import { deepEqual, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { Ledger } from "./ledger.ts";

const idOf = (number) => number.toString(16).padStart(40, "0");
const pathIn = (box) =>
  `waymark/ledgers/${[...Deno.readDirSync(box.path("waymark/ledgers"))][0].name}`;

Deno.test("a ledger reads back as the last thing noted of each ref", async () => {
  using box = new Sandbox();
  const note = fc.tuple(fc.nat(3).map((n) => `refs/hub/task/${n}`), fc.option(fc.nat(3).map(idOf)));
  let run = 0;
  await fc.assert(
    fc.property(fc.array(fc.array(note)), (calls) => {
      const url = `/remote/${run++}`;
      for (const notes of calls) new Ledger({ commonDir: box.root }, url).note(notes);
      const expected = new Map([...new Map(calls.flat())].filter(([, id]) => id !== null));
      deepEqual(new Ledger({ commonDir: box.root }, url).tips(), expected);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a ledger drops a line that a crash cut short, and does not grow without end", () => {
  using box = new Sandbox();
  const open = () => new Ledger({ commonDir: box.root }, "/remote");
  open().note([["refs/a", idOf(1)]], true);
  box.write(pathIn(box), `${box.read(pathIn(box))}${idOf(2)} refs/a`);
  const ledger = open();
  deepEqual(ledger.tips(), new Map([["refs/a", idOf(1)]]));
  for (let step = 0; step < 3000; step++) ledger.note([["refs/b", idOf(step)]]);
  deepEqual(open().tips(), new Map([["refs/a", idOf(1)], ["refs/b", idOf(2999)]]));
  deepEqual(open().brought(), new Set(["refs/a"]));
  ok(box.read(pathIn(box)).length < 70_000);
});
