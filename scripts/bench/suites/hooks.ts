// What capture adds to a commit and to an agent's turn. Hooks run as agents and git run them: through
// the shell and the launcher.
import { hookCommand } from "../../../src/capture/setup/launcher.ts";
import { WIRING } from "../../../src/capture/wiring.ts";
import type { Agent } from "../../../src/harness/adapter.ts";
import { captured } from "../../../tests/support/capture.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { opening, SESSION, turn } from "../../../tests/support/transcripts.ts";
import { exchanges, generateTranscript } from "../inputs/points.ts";
import {
  type Bench,
  besideFloor,
  execute,
  interleave,
  TARGET_ROUNDS,
  type Timed,
} from "../suite.ts";

const MEGABYTE = 1_000_000;
const COMMIT = ["git", "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message=Step"];

export default async function (bench: Bench): Promise<void> {
  const { box } = bench;
  box.init("plain");
  for (const megabytes of [1, bench.quick ? 10 : 700]) {
    await claudeHooks(
      bench,
      `${megabytes} MB transcript`,
      await clone(bench, `at-${megabytes}`),
      megabytes,
    );
  }
  await claudeHooks(bench, "with a key", await clone(bench, "keyed", true), 1);
  for (const megabytes of [1, bench.quick ? 10 : 100]) {
    await codexHooks(bench, await clone(bench, `codex-${megabytes}`), megabytes);
  }
  await geminiHooks(bench, await clone(bench, "gemini"));
  await rarerGitHooks(bench, await clone(bench, "rebaser", true));

  const cwd = await clone(bench, "person", true);
  await addedToCommit(bench, "Time that the hooks add to a person's commit", 0.3, {
    run: () => execute(bench, COMMIT, { cwd }),
  });
  await besideFloor(bench, "`doctor`", ["doctor"], { cwd, rounds: 5 });
  await besideFloor(bench, "`enable`", ["enable"], { cwd, rounds: 5 });
  await besideFloor(bench, "`session enable`", ["session", "enable"], { cwd, rounds: 5 });
  const prepare = () => execute(bench, [bench.waymark, "enable"], { cwd });
  await besideFloor(bench, "`disable`", ["disable"], { cwd, rounds: 5, prepare });
}

async function clone(bench: Bench, name: string, signs = false): Promise<string> {
  const { box, waymark } = bench;
  const cwd = box.init(name);
  box.commit(cwd, "Start");
  if (signs) await HubWriter.create(box, cwd, { claude: ["hub.session"] });
  const key = signs ? ["--key", (await writeTestKey(box.root, "claude")).path] : [];
  await execute(bench, [waymark, "enable", "--agent=claude,codex,gemini", ...key], { cwd });
  return cwd;
}

/** A hook exits 0 even when it fails, so its answer is checked. */
function hook(bench: Bench, agent: Agent, cwd: string, event: string, fields: object = {}) {
  const payload = { hook_event_name: event, session_id: SESSION, transcript_path: `${cwd}.jsonl` };
  return async (): Promise<void> => {
    // The same event twice would be skipped as a repeat.
    const ids = { [agent === "codex" ? "turn_id" : "prompt_id"]: crypto.randomUUID() };
    const input = JSON.stringify({ ...payload, ...ids, ...fields });
    const answer = await execute(bench, ["sh", "-c", hookCommand(agent)], { cwd, input });
    if (answer.includes("systemMessage")) throw new Error(answer);
  };
}

async function claudeHooks(
  bench: Bench,
  label: string,
  cwd: string,
  megabytes: number,
): Promise<void> {
  const path = `${cwd}.jsonl`;
  let turns = generateTranscript(path, megabytes * MEGABYTE, bench.seed);
  const next = exchanges(bench.seed + 1);
  const talk = (lines: number) => {
    const text = turn("claude", ++turns, next()).split(/(?<=\n)/).slice(0, lines).join("");
    Deno.writeTextFileSync(path, text, { append: true });
  };
  const env = { CLAUDE_CODE_SESSION_ID: SESSION };
  const commit = { prepare: () => talk(4), run: () => execute(bench, COMMIT, { cwd, env }) };
  await hook(bench, "claude", cwd, "SessionStart")();
  commit.prepare();
  await commit.run();

  // Two hooks run, each of which may take three times the floor.
  await addedToCommit(bench, `Both hooks of an agent's commit, ${label}`, 6, commit);
  if (captured(bench.box, cwd).points.length === 0) throw new Error("the commit was not captured");
  for (const event of Object.keys(WIRING.claude.events)) {
    const run = hook(bench, "claude", cwd, event, { source: "startup", prompt: "Carry on" });
    await reportHook(bench, `\`${event}\` hook, ${label}`, { prepare: () => talk(6), run });
  }
  Deno.removeSync(path);
}

async function codexHooks(bench: Bench, cwd: string, megabytes: number): Promise<void> {
  const path = bench.box.write(`${cwd}.jsonl`, opening("codex"));
  const next = exchanges(bench.seed);
  let turns = 0;
  const prepare = () =>
    Deno.writeTextFileSync(path, turn("codex", ++turns, next()), { append: true });
  while (Deno.statSync(path).size < megabytes * MEGABYTE) prepare();
  for (const event of Object.keys(WIRING.codex.events)) {
    const run = hook(bench, "codex", cwd, event, { source: "startup", prompt: "Carry on" });
    await reportHook(bench, `Codex's \`${event}\` hook, ${megabytes} MB transcript`, {
      prepare,
      run,
    });
  }
  Deno.removeSync(path);
}

/** With a key: an agent's amend, which starts Waymark three times, and a push, which does once. */
async function rarerGitHooks(bench: Bench, cwd: string): Promise<void> {
  const { box } = bench;
  const path = box.write(`${cwd}.jsonl`, opening("codex"));
  const env = { CODEX_SESSION_ID: SESSION };
  await hook(bench, "codex", cwd, "UserPromptSubmit", { prompt: "Carry on" })();
  const prepare = async (round: number): Promise<void> => {
    Deno.writeTextFileSync(path, turn("codex", round + 1), { append: true });
    await execute(bench, COMMIT, { cwd, env });
  };
  box.git(cwd, "remote", "add", "origin", box.init("origin", "--bare"));
  const amend = ["git", "commit", "--amend", "--allow-empty", "--no-gpg-sign", "--no-edit", "-s"];
  for (const argv of [amend, ["git", "push", "origin", "HEAD"]]) {
    const run = () => execute(bench, argv, { cwd, env });
    await reportRun(bench, `An agent's \`${argv.slice(0, 3).join(" ")}\`, hooks included`, {
      prepare,
      run,
    });
  }
}

async function geminiHooks(bench: Bench, cwd: string): Promise<void> {
  const path = bench.box.write(`${cwd}.jsonl`, opening("gemini"));
  const shell = (event: string, command: string) =>
    hook(bench, "gemini", cwd, event, { tool_input: { command } });
  await reportHook(bench, "Gemini's hook before a shell call", { run: shell("BeforeTool", "ls") });
  await reportHook(bench, "Gemini's hook after a shell call", { run: shell("AfterTool", "ls") });
  await reportHook(bench, "Gemini's hook after a commit", {
    prepare(round) {
      Deno.writeTextFileSync(path, turn("gemini", round + 1), { append: true });
      bench.box.git(cwd, "-c", "core.hooksPath=", ...COMMIT.slice(1));
    },
    run: shell("AfterTool", "git commit"),
  });
  let turns = 1000;
  const prepare = () => Deno.writeTextFileSync(path, turn("gemini", ++turns), { append: true });
  for (const event of ["BeforeAgent", "AfterAgent", "SessionEnd"]) {
    const run = hook(bench, "gemini", cwd, event, { prompt: "Carry on" });
    await reportHook(bench, `Gemini's \`${event}\` hook`, { prepare, run });
  }
}

function reportHook(bench: Bench, work: string, timed: Timed): Promise<void> {
  return reportRun(bench, work, timed, 3);
}

async function reportRun(bench: Bench, work: string, timed: Timed, atMost?: number): Promise<void> {
  const floor = { run: () => execute(bench, [bench.floor]) };
  const [ours, other] = await interleave([timed, floor], {
    rounds: bench.quick ? 7 : TARGET_ROUNDS,
  });
  bench.report({ work, beside: "floor", amounts: [ours, other], atMost });
}

/** The time beyond that of the same commit in a clone with no hooks. */
async function addedToCommit(
  bench: Bench,
  work: string,
  atMost: number,
  hooked: Timed,
): Promise<void> {
  const [withHooks, without, floor] = await interleave([
    hooked,
    { run: () => execute(bench, COMMIT, { cwd: "plain" }) },
    { run: () => execute(bench, [bench.floor]) },
  ], { rounds: bench.quick ? 7 : TARGET_ROUNDS });
  bench.report({ work, beside: "floor", amounts: [withHooks - without, floor], atMost });
}
