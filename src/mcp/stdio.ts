import process from "node:process";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Context } from "../context.ts";
import { createServer, type ServerOptions } from "./server.ts";

/** Serves on stdin and stdout until the client hangs up, then answers what it had asked. */
export async function serveStdio(context: Context, options: ServerOptions): Promise<void> {
  const { server, idle } = createServer(context, options);
  const ended = Promise.withResolvers<void>();
  process.stdin.once("end", ended.resolve);
  process.stdout.on("error", () => ended.resolve());
  server.server.onclose = ended.resolve;
  server.server.onerror = (error) => context.warn(`a message was not understood: ${error.message}`);
  await server.connect(new StdioServerTransport());

  await ended.promise;
  // A request reaches its tool, and a result the transport, within the current turn of the event loop.
  await nextTurn();
  await idle();
  await nextTurn();
  await new Promise((resolve) => process.stdout.write("", resolve));
}

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
