/** MCP on stdin and stdout. The SDK's own transport loads Node's streams, which is slow. */
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "../context.ts";
import { failure, messageOf } from "../errors.ts";
import { sleep } from "../waiting.ts";
import { MAX_MESSAGE_LENGTH } from "./limits.ts";
import { createServer, type ServerOptions } from "./server.ts";

/** Serves until the client hangs up, then answers what it had asked. `write` is for stdout. */
export async function serveStdio(
  context: Context,
  write: (text: string) => void,
  options: ServerOptions,
): Promise<void> {
  const { server, idle } = createServer(context, options);
  const unanswered = new Set<unknown>();
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send(message): Promise<void> {
      if ("id" in message) unanswered.delete(message.id);
      // A client that has stopped reading is about to close stdin too.
      return Promise.try(write, `${JSON.stringify(message)}\n`).catch(() => {});
    },
  };
  const complain = (error: unknown): void =>
    context.warn(`a message was not understood: ${messageOf(error)}`);
  server.server.onerror = complain;
  await server.connect(transport);

  function receive(line: string): void {
    const message = JSONRPCMessageSchema.parse(JSON.parse(line));
    if ("id" in message) unanswered.add(message.id);
    transport.onmessage!(message);
  }
  try {
    for await (const line of inputLines()) await Promise.try(receive, line).catch(complain);
  } finally {
    // A request reaches its tool, and a result the transport, within one turn of the event loop.
    if (unanswered.size > 0) await sleep(0).then(idle).then(() => sleep(0));
  }
}

async function* inputLines(): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let begun = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    const lines = decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n");
    lines[0] = begun + lines[0];
    if (lines[0].length > MAX_MESSAGE_LENGTH) {
      throw failure(`a message is longer than ${MAX_MESSAGE_LENGTH} characters`, "send less");
    }
    begun = lines.pop()!;
    yield* lines;
  }
}
