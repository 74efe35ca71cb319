import { deepEqual, ok } from "node:assert/strict";
import { filesBelow } from "../../src/files.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { bundle } from "./bundle.ts";

Deno.test("the bundle", async (t) => {
  using box = new Sandbox();
  await bundle(box.path("bundle"));
  const chunks = filesBelow(box.path("bundle")).map((name) => ({
    name,
    code: box.read(`bundle/${name}`),
  }));
  const holding = (pattern: RegExp) => chunks.filter(({ code }) => pattern.test(code));

  await t.step("still closes a file that is used only once", () => {
    ok(holding(/using ([\w$]+)=Deno\.openSync\([\w$]+\);\1\.syncSync\(\)/).length > 0);
  });

  await t.step("has the flag parser, without its copies of the built-ins", () => {
    ok(holding(/ArrayPrototypeUnshiftApply/).length > 0);
    deepEqual(holding(/BigUint64Array[^]+SafeWeakMap/).map(({ name }) => name), []);
  });

  await t.step("keeps all of zod that Waymark does not use to the MCP command", () => {
    const owners = holding(/\$ZodCIDRv6/).map(({ name }) => name.split("-")[0]);
    deepEqual([...new Set(owners)], ["mcp"]);
  });
});
