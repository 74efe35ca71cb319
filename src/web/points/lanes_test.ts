import { deepEqual } from "node:assert/strict";
import * as fc from "fast-check";
import { assignLanes } from "./lanes.ts";

Deno.test("following the lines down from any node leads to exactly its parents", async () => {
  const graphs = fc.array(fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { maxLength: 3 }));
  const property = fc.property(graphs, (steps) => {
    const nodes = steps.map((down, row) => ({
      id: `${row}`,
      parents: down.filter((step) => row + step < steps.length).map((step) => `${row + step}`),
    }));
    const rows = assignLanes(nodes);
    const follow = (lane: number, row: number): string =>
      rows[row].passing.includes(lane)
        ? follow(lane, row + 1)
        : rows[row].arriving.includes(lane)
        ? nodes[row].id
        : "nowhere";
    rows.forEach(({ leaving }, row) => {
      deepEqual(leaving.map((lane) => follow(lane, row + 1)), nodes[row].parents);
    });
  });
  await fc.assert(property, { seed: 6 });
});
