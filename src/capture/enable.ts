import { relative } from "pathe";
import type { Context } from "../context.ts";
import { failure, messageOf } from "../errors.ts";
import { stat } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { type Agent, AGENTS } from "../harness/adapter.ts";
import { editExcludes } from "../point/hooks/excludes.ts";
import { startForwarding } from "../point/hooks/forwarding.ts";
import { installGitHook } from "../point/hooks/install.ts";
import {
  type CaptureConfig,
  NOTHING_SET_UP,
  readCaptureConfig,
  type WiredFile,
  writeCaptureConfig,
} from "./config.ts";
import { clearFailures } from "./failures.ts";
import {
  type Checkout,
  filesFor,
  isCheckout,
  type Reach,
  wiredTexts,
  writeSettings,
} from "./setup/agent_files.ts";
import { forgetClone, rememberClone } from "./setup/clones.ts";
import { gitHooks, HOOK_OWNER } from "./setup/git_hooks.ts";
import { applySettings, planSettings } from "./setup/git_settings.ts";
import { installedAgents } from "./setup/installed.ts";
import { writeLauncher } from "./setup/launcher.ts";
import { joinLefthook, usesLefthook } from "./setup/lefthook.ts";
import type { KeyOptions, Signing } from "./setup/signing.ts";
import { WIRING } from "./wiring.ts";

export interface EnableOptions extends Reach {
  /** By default, those that are installed. */
  readonly agents?: readonly Agent[];
  /** By default, what an earlier `enable` was given, if anything. */
  readonly signing?: KeyOptions;
}

/** What `enable` did. */
export interface Enabled {
  readonly files: readonly WiredFile[];
  readonly gitHooks: readonly { readonly name: string; readonly path: string }[];
  /** The key that signs sessions and commits. */
  readonly key: string | null;
  /** The git settings that were written for it. */
  readonly settings: readonly string[];
  /** The remote whose hub this run fetched and pinned. */
  readonly synced: Signing["synced"];
  /** What the user must still approve or do. */
  readonly todo: readonly string[];
}

/** Sets up capture in a clone. A second run brings the first up to date. */
export async function enable(
  repo: Repository,
  context: Context,
  options: EnableOptions = {},
): Promise<Enabled> {
  if (!isCheckout(repo)) throw failure(`${repo.gitDir} has no work tree`, "run this in a clone");
  const earlier = readCaptureConfig(repo) ?? NOTHING_SET_UP;
  const only = [...new Set([...earlier.only, ...options.agents ?? []])];
  const found = only.length > 0 ? only : installedAgents(context.env);
  // In a sandbox, the agent is often installed after the clone is set up.
  const agents = found.length > 0 ? found : AGENTS;
  const cloneOnly = options.cloneOnly || earlier.cloneOnly;
  const shared = options.shared || earlier.files.some(({ scope }) => scope === "shared");
  const files = agents.flatMap((agent) =>
    filesFor(repo, agent, { shared, cloneOnly: cloneOnly || found.length === 0 })
  );
  const texts = wiredTexts(repo, files);
  const signing = options.signing &&
    await (await import("./setup/signing.ts")).prepareSigning(repo, context, options.signing);
  if (cloneOnly) forgetClone(repo, earlier.files);

  // The record is written first, so that `disable` can undo a run that was cut short.
  const config: CaptureConfig = {
    version: 1,
    only,
    cloneOnly,
    key: signing?.key ?? earlier.key,
    hub: signing ? signing.hub : earlier.hub,
    synced: signing?.synced?.remote ?? earlier.synced,
    files: merged(earlier.files, files).filter(({ scope }) => !cloneOnly || scope !== "user"),
    git: planSettings(repo, earlier.git, signing?.settings ?? {}),
  };
  writeCaptureConfig(repo, config);
  writeLauncher(repo, context.env);
  clearFailures(repo);
  applySettings(repo, signing?.settings ?? {});
  const installed = installGitHooks(repo, config);
  writeAgentFiles(repo, files, texts);
  return {
    files,
    gitHooks: installed,
    key: config.key,
    settings: Object.keys(config.git),
    synced: signing?.synced ?? null,
    todo: [...agents.flatMap((agent) => todoFor(agent, files)), ...signing?.todo ?? []],
  };
}

/** Whether a file existed is known only from before the first run that wrote it. */
function merged(earlier: readonly WiredFile[], files: readonly WiredFile[]): WiredFile[] {
  const all = [...earlier, ...files];
  const distinct = new Map(all.map((file) => [`${file.holds} ${file.path}`, file]));
  return Array.from(distinct.values(), (file) => (
    { ...file, existed: all.find(({ path }) => path === file.path)!.existed }
  ));
}

function installGitHooks(repo: Checkout, { key }: CaptureConfig): Enabled["gitHooks"] {
  const hooks = gitHooks(key !== null);
  if (usesLefthook(repo)) {
    const created = joinLefthook(repo, hooks.map(({ name }) => name));
    editExcludes(repo, HOOK_OWNER, (names) => [...names, ...created]);
  } else if (stat(`${repo.workTree}/.husky`)) {
    // In a fresh clone, the first `npm install` is yet to point git at husky's hooks.
    startForwarding(repo);
  }
  return hooks.map((hook) => (
    { name: hook.name, path: installGitHook(repo, hook, { compose: true }).path }
  ));
}

function writeAgentFiles(
  repo: Checkout,
  files: readonly WiredFile[],
  texts: ReadonlyMap<string, string>,
): void {
  const namesOf = (test: (file: WiredFile) => boolean): string[] =>
    files.filter(test).map(({ path }) => relative(repo.workTree, path));
  const created = namesOf(({ scope, existed }) => scope === "clone" && !existed);
  const shared = namesOf(({ scope }) => scope === "shared");
  editExcludes(
    repo,
    HOOK_OWNER,
    (names) => [...names, ...created].filter((name) => !shared.includes(name)),
  );
  if (files.some(({ scope }) => scope === "user")) rememberClone(repo);
  for (const [path, text] of texts) {
    try {
      writeSettings(path, text);
    } catch (error) {
      if (!files.some((file) => file.path === path && file.scope === "user")) throw error;
      throw failure(
        `could not write ${path}: ${messageOf(error)}`,
        "`--clone-only` does without it",
      );
    }
  }
}

function todoFor(agent: Agent, files: readonly WiredFile[]): string[] {
  const { title, approval, cloneHooks, mcp } = WIRING[agent];
  const lacks = (holds: WiredFile["holds"]): boolean =>
    !files.some((file) => file.agent === agent && file.holds === holds);
  const share = "`waymark enable --shared` would change it";
  return [
    lacks("hooks") ? `it has no hooks, as ${cloneHooks} is tracked; ${share}` : approval,
    ...lacks("mcp") ? [`it has no MCP server, as ${mcp} is tracked; ${share}`] : [],
  ].map((line) => `${title}: ${line}`);
}
