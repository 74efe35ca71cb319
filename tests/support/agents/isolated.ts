// Runs inside a new network namespace: serves the scripted model on loopback, and runs one client
// against it. `driver.ts` starts this program.
import type { Agent } from "../../../src/harness/adapter.ts";
import { answer } from "./apis.ts";
import { type Script, scripted } from "./script.ts";

/** One headless turn. */
export interface Job extends Script {
  readonly agent: Agent;
  readonly prompt: string;
  readonly args: readonly string[];
  /** Where the bodies of the client's requests go, one a line. */
  readonly log: string;
}

const TIMEOUT_MS = 180_000;

function clientFor({ agent, prompt, args }: Job, url: string): Deno.CommandOptions {
  switch (agent) {
    case "claude":
      return {
        args: ["-p", prompt, "--allowedTools", "Bash,mcp__waymark", ...args],
        env: {
          ANTHROPIC_BASE_URL: url,
          ANTHROPIC_API_KEY: "dummy-key",
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
          DISABLE_AUTOUPDATER: "1",
        },
      };
    case "codex": {
      const settings = [
        "model_provider=mock",
        `model_providers.mock={name='mock',base_url='${url}/v1',env_key='MOCK_API_KEY'}`,
        "analytics.enabled=false",
        "check_for_update_on_startup=false",
        "features.plugins=false",
        "features.apps=false",
      ];
      const trust = ["--trust", "--dangerously-bypass-hook-trust", "--sandbox=danger-full-access"];
      return {
        args: ["exec", ...trust, ...settings.flatMap((line) => ["-c", line]), ...args, prompt],
        env: { MOCK_API_KEY: "dummy-key" },
      };
    }
    case "gemini":
      return {
        args: ["-p", prompt, "--approval-mode", "yolo", ...args],
        env: {
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_API_KEY: "dummy-key",
          GEMINI_MODEL: "gemini-2.5-pro",
          GEMINI_CLI_TRUST_WORKSPACE: "true",
        },
      };
  }
}

function ip(...args: string[]): string {
  return new TextDecoder().decode(new Deno.Command("ip", { args }).outputSync().stdout);
}

if (import.meta.main) {
  const job: Job = JSON.parse(Deno.args[0]);
  if (ip("-o", "route", "show", "table", "all") !== "") throw new Error("the network is reachable");
  ip("link", "set", "lo", "up");

  const modelFor = scripted(job);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = await request.text();
    Deno.writeTextFileSync(job.log, `${body}\n`, { append: true });
    return answer(new URL(request.url).pathname, body, await modelFor(body));
  });
  const client = new Deno.Command(job.agent, {
    ...clientFor(job, `http://127.0.0.1:${server.addr.port}`),
    stdin: "null",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  Deno.exit((await client.spawn().status).code);
}
