import type { Context } from "../../context.ts";
import { hintOf, messageOf } from "../../errors.ts";
import { readText, stat } from "../../files.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { git } from "../../git/stock.ts";
import { AGENTS } from "../../harness/adapter.ts";
import { listWaiting } from "../../point/conversation.ts";
import { gitHookStatus } from "../../point/hooks/install.ts";
import { capturePath, captures, readCaptureConfig } from "../config.ts";
import type { Capture } from "../conversation.ts";
import { listFailures } from "../failures.ts";
import { gitHooks } from "../setup/git_hooks.ts";
import { installedAgents } from "../setup/installed.ts";
import { restoresItself } from "../setup/lefthook.ts";
import { WIRING } from "../wiring.ts";
import { checkAgent } from "./agents.ts";
import { ENABLE_AGAIN, fail, type Finding, ok, warn } from "./finding.ts";
import { rehearse } from "./rehearsal.ts";

/** A finding, with the name of its check. */
export type Diagnosis = { readonly check: string } & Finding;

type Check = readonly [name: string, run: () => Finding | Finding[] | Promise<Finding[]>];

/** What is wrong with capture here, and how to fix it. It changes nothing in the clone. */
export async function diagnose(context: Context): Promise<Diagnosis[]> {
  const here = { gitDir: context.cwd, workTree: context.cwd, env: context.env };
  const findings = await run(["git", () => ok(git(here, ["version"]))]);
  using repo = findRepositoryIfAny(context.cwd, context.env);
  const stop = (finding: Finding): Diagnosis[] => [...findings, { check: "capture", ...finding }];
  if (!repo?.workTree) return stop(warn("this is not a clone", "run this in one"));
  const config = readCaptureConfig(repo);
  if (!config) return stop(warn("it is not enabled", "run `waymark enable`"));

  const capture = { repo, config, context };
  const installed = installedAgents(context.env);
  const agents = AGENTS.filter((agent) =>
    config.files.some((file) => file.agent === agent) ||
    (installed.includes(agent) && captures(config, agent))
  );
  const checks: Check[] = [
    ["program", () => checkProgram(capture)],
    ["git hooks", () => checkGitHooks(capture)],
    ...agents.map((agent): Check => [WIRING[agent].title, () => checkAgent(capture, agent)]),
    ["key", async () => config.key ? [await (await import("./key.ts")).checkKey(capture)] : []],
    ["hooks", () => checkFailures(capture)],
    ["waiting", () => checkWaiting(capture)],
    ["test capture", () => rehearse(capture)],
  ];
  for (const check of checks) findings.push(...await run(check));
  return findings;
}

/** A check that cannot be made has found a fault. */
async function run([check, find]: Check): Promise<Diagnosis[]> {
  try {
    return [await find()].flat().map((finding) => ({ check, ...finding }));
  } catch (error) {
    return [{ check, ...fail(messageOf(error), hintOf(error) ?? null) }];
  }
}

function checkProgram({ repo }: Capture): Finding {
  const word = /^program=(.*)$/m.exec(readText(capturePath(repo, "run")) ?? "")?.[1];
  if (!word) return fail("the script that hooks call is missing", ENABLE_AGAIN);
  const path = word.replace(/^'(.*)'$/, "$1").replaceAll("'\\''", "'");
  if (stat(path)) return ok(`hooks start ${path}`);
  return fail(`hooks start ${path}, which was moved or deleted`, ENABLE_AGAIN);
}

function checkGitHooks({ repo, config }: Capture): Finding {
  const hooks = gitHooks(config.key !== null);
  const names = hooks.map(({ name }) => name).join(", ");
  const lost = hooks.filter((hook) => {
    const { state, path } = gitHookStatus(repo, hook);
    return state !== "installed" && !restoresItself(path);
  }).map(({ name }) => name).join(", ");
  return lost ? fail(`missing or replaced: ${lost}`, ENABLE_AGAIN) : ok(names);
}

function checkFailures({ repo }: Capture): Finding[] {
  const hint = "`waymark point save` takes what it missed, and `waymark enable` clears this report";
  const findings = listFailures(repo)
    .map(({ hook, at, message }) => fail(`${hook} failed at ${at}: ${message}`, hint));
  return findings.length > 0 ? findings : [ok("none has failed")];
}

function checkWaiting({ repo }: Capture): Finding[] {
  const events = listWaiting(repo).reduce((sum, { waiting }) => sum + waiting.events, 0);
  return events ? [ok(`${events} event(s) wait for a commit or \`waymark point save\``)] : [];
}
