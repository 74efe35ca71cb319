import assert from "node:assert/strict";
import { encode } from "../bytes.ts";
import { acceptConnections } from "./connections.ts";

const HOST = "127.0.0.1";

/** Sends some text, and gives all that comes back before the server hangs up. */
async function heardAfter(port: number, text: string): Promise<string> {
  const socket = await Deno.connect({ hostname: HOST, port });
  await socket.write(encode(text));
  return await new Response(socket.readable).text();
}

Deno.test("a client that stalls in its headers is cut off, but a slow answer is not", async () => {
  const { port, close } = acceptConnections({
    hostname: HOST,
    port: 0,
    firstRequestMs: 1000,
    idleMs: 50,
    warn: assert.fail,
    async answer() {
      await new Promise((resolve) => setTimeout(resolve, 1100));
      return new Response("at last");
    },
  });
  const half = "GET / HTTP/1.1\r\nHost: localhost\r\n";
  const [silent, stalled, stalledLater] = await Promise.all(
    ["", half, `${half}\r\n${half}`].map((text) => heardAfter(port, text)),
  );
  await close();
  assert.deepEqual([silent, stalled], ["", ""]);
  assert.match(stalledLater, /^HTTP\/1.1 200 [^]*at last$/);
});
