import assert from "node:assert/strict";
import { listen } from "../../tests/support/remotes.ts";
import { Pace } from "./pace.ts";

Deno.test("a request is answered while a job that never waits goes on", async () => {
  await using server = listen(() => new Response("here"));
  let answer: string | undefined;
  const asked = fetch(server.url).then(async (response) => answer = await response.text());
  const pace = new Pace();
  for (let slices = 0; answer === undefined; slices++) {
    assert.ok(slices < 200, "the request was starved");
    while (!pace.isDue());
    await pace.rest();
  }
  assert.equal(await asked, "here");
});
