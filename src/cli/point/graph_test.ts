import { deepEqual } from "node:assert/strict";
import { drawGraph } from "./graph.ts";

Deno.test("a merge opens a lane, and a shared parent closes it", () => {
  const nodes = Object.entries({ m: "ab", a: "r", x: "", b: "r", r: "" })
    .map(([id, parents]) => ({ id, parents: [...parents], text: id }));
  deepEqual(drawGraph(nodes), ["* m", "├─╮", "* │ a", "│ │ * x", "│ * b", "├─╯", "* r"]);
});
