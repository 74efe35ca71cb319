// What `enable` and `session enable` share.
import { relative } from "pathe";
import { enable, type Enabled } from "../../capture/enable.ts";
import type { KeyOptions } from "../../capture/setup/signing.ts";
import { WIRING } from "../../capture/wiring.ts";
import { findRepository } from "../../git/discover.ts";
import { AGENTS } from "../../harness/adapter.ts";
import type { Call } from "../command.ts";
import { choice, json, list, text, toggle } from "../flags.ts";

export const setupFlags = {
  agent: list(choice(AGENTS, "Capture only this agent (default: any that is installed)")),
  key: text("FILE", "Sign sessions and commits with this key, and push with it"),
  shared: toggle("Write the agents' settings files that a team commits, tracked or not"),
  cloneOnly: toggle("Leave the agents' settings in your home folder alone"),
  repoId: text("ID", "With a key, the identity that the remote's hub must have"),
  json,
};

export async function setUp(
  { flags, context, terminal }: Call<typeof setupFlags>,
  signing: Pick<KeyOptions, "key" | "hub"> | undefined,
  workTree: string = context.cwd,
): Promise<void> {
  using repo = findRepository(workTree, context.env);
  const enabled = await enable(repo, { ...context, cwd: workTree }, {
    agents: flags.agent,
    shared: flags.shared,
    cloneOnly: flags.cloneOnly,
    signing: signing && { ...signing, repoId: flags.repoId },
  });
  terminal.show(enabled, flags.json, () => describe(enabled, repo.workTree!));
}

function describe(
  { files, gitHooks, key, settings, synced, todo }: Enabled,
  workTree: string,
): string {
  const shown = (path: string): string =>
    path.startsWith(`${workTree}/`) ? relative(workTree, path) : path;
  const agents = Object.values(Object.groupBy(files, ({ agent }) => agent)).flatMap((own) => [
    `${WIRING[own[0].agent].title}:`,
    ...own.map(({ holds, path }) =>
      `  ${holds === "mcp" ? "MCP server" : "hooks"} in ${shown(path)}`
    ),
  ]);
  return [
    `Capture is enabled in ${workTree}.`,
    "",
    ...agents,
    "Git hooks:",
    ...gitHooks.map(({ path }) => `  ${shown(path)}`),
    ...key ? [`Signing with ${key}:`, ...settings.map((name) => `  git's ${name}`)] : [],
    ...synced ? [`Hub sync with ${synced.remote}, whose identity is ${synced.repoId}`] : [],
    "",
    "Still to approve or do:",
    ...todo.map((line) => `  ${line}`),
    "`waymark doctor` checks all of it.",
  ].join("\n");
}
