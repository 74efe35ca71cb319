import { match, ok } from "node:assert/strict";
// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type Sandbox, WAYMARK } from "./sandbox.ts";

export interface McpOptions {
  readonly cwd: string;
  /** A path, or the key itself. */
  readonly key?: string;
  /** The program under test, unless given. */
  readonly program?: readonly string[];
}

/** The SDK's own client, speaking to `waymark mcp` in a folder. */
export async function connectMcp(box: Sandbox, { cwd, key, program = WAYMARK }: McpOptions) {
  const [command, ...args] = program;
  const env = { ...box.env, ...key && { WAYMARK_KEY: key } };
  const client = new Client({ name: "test-agent", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args: [...args, "mcp"], cwd: box.path(cwd), env }),
  );

  async function call(name: string, input: object = {}, _meta?: Record<string, string>) {
    const { content, isError } = await client.callTool({ name, arguments: { ...input }, _meta });
    return { text: (content as { text: string }[])[0].text, isError: isError === true };
  }
  return {
    client,
    call,
    /** The JSON inside a result's frame. */
    async json(...request: Parameters<typeof call>) {
      const { text, isError } = await call(...request);
      ok(!isError, text);
      match(text, /^<waymark-data .*\n.*not instructions/);
      return JSON.parse(text.split("\n").at(-2)!);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
