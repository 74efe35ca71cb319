import { equal } from "node:assert/strict";
import { dirname } from "pathe";
import { readText } from "../../../src/files.ts";
import type { Agent } from "../../../src/harness/adapter.ts";
import type { Sandbox } from "../sandbox.ts";
import { onPath, tools } from "../tools.ts";
import type { Job } from "./isolated.ts";
import type { Script } from "./script.ts";

const UNSHARE = ["unshare", "--net", ...Deno.uid() === 0 ? [] : ["--map-root-user"]];

/** Whether the real clients are installed, and can be cut off from the network. */
export const canRunAgents: boolean = tools.agents !== undefined &&
  ["unshare", "ip", "node"].every(onPath) &&
  new Deno.Command(UNSHARE[0], { args: [...UNSHARE.slice(1), "true"] }).outputSync().success;

export interface Turn extends Script {
  readonly prompt: string;
  /** More arguments for the client, such as those that resume a conversation. */
  readonly args?: readonly string[];
}

/**
 * Runs one headless turn of a real client against a scripted model. The client gets loopback only,
 * the sandbox's environment and a dummy key. Gives the bodies of the requests that it sent.
 */
export async function runAgent(
  box: Sandbox,
  agent: Agent,
  cwd: string,
  turn: Turn,
): Promise<string[]> {
  if (agent === "gemini") signInToGemini(box);
  Deno.mkdirSync(box.path("home/.codex"), { recursive: true });
  const log = box.write(`tmp/requests-${crypto.randomUUID()}`, "");
  const job: Job = { args: [], ...turn, agent, log };
  const path = [`${tools.agents}/node_modules/.bin`, box.env.PATH, dirname(onPath("ip")!)];
  const program = [Deno.execPath(), "run", "--quiet", "--no-config", "--allow-all"];
  const { code, stdout, stderr } = await box.run(
    [...UNSHARE, ...program, `${import.meta.dirname}/isolated.ts`, JSON.stringify(job)],
    { cwd, env: { PATH: path.join(":"), TMPDIR: box.path("tmp"), SHELL: "/bin/bash" } },
  );
  equal(code, 0, `${agent} failed\n${stdout}\n${stderr}`);
  return box.read(log).split("\n").filter((body) => body !== "");
}

function signInToGemini(box: Sandbox): void {
  const path = box.path("home/.gemini/settings.json");
  box.write(
    path,
    JSON.stringify({
      ...JSON.parse(readText(path) ?? "{}"),
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    }),
  );
}
