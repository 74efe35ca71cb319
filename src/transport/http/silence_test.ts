import { ok, rejects } from "node:assert/strict";
import { listen } from "../../../tests/support/remotes.ts";
import { SilenceWatch } from "./silence.ts";

Deno.test("a request to a server that stalls is given up", async () => {
  const stalled = Promise.withResolvers();
  await using server = listen(() => stalled.promise);
  const watch = new SilenceWatch(20);
  await rejects(fetch(server.url, { signal: watch.signal }), /silent for 0.02 s/);
  ok(watch.signal.aborted);
  stalled.resolve(new Response());
});
