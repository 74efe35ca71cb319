// Claude Code, Codex and Gemini CLI themselves, against a scripted model with no network.
import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { listFailures } from "../src/capture/failures.ts";
import { stat } from "../src/files.ts";
import { type Agent, AGENTS } from "../src/harness/adapter.ts";
import { openHub } from "../src/hub/hub.ts";
import { canRunAgents, runAgent } from "./support/agents/driver.ts";
import { type Call, FINAL_REPLY, TOKENS } from "./support/agents/script.ts";
import { captured, committing, enabledClone } from "./support/capture.ts";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox } from "./support/sandbox.ts";

const PROMPT = "Give the retry loop an upper bound";

/** The trailer that Gemini is asked to add, taken from its context as a model would take it. */
const ASKED = "--trailer '{{Session: [0-9a-f-]{36}}}'";

const SUB_AGENT: Readonly<Record<Agent, Call>> = {
  claude: {
    name: "Agent",
    args: { description: "Commit", prompt: "Do the sub-task", run_in_background: false },
  },
  codex: {
    name: "spawn_agent",
    namespace: "collaboration",
    args: { task_name: "commit", message: "Do the sub-task" },
  },
  gemini: { name: "invoke_agent", args: { agent_name: "generalist", prompt: "Do the sub-task" } },
};

function test(name: string, fn: (box: Sandbox) => Promise<void>): void {
  Deno.test(name, { ignore: !canRunAgents }, async () => {
    using box = new Sandbox();
    await fn(box);
  });
}

function timesIn(request: string, text: string): number {
  return request.split(text).length - 1;
}

/** The client's arguments for the command that `point resume --into` printed. */
function resumeArgs(command: string): string[] {
  return command.split(" ").slice(1);
}

for (const agent of AGENTS) {
  test(`${agent}: a turn commits, and \`why\` finds its prompt after a rebase and a squash`, async (box) => {
    box.init("work");
    box.commit("work", "Start");
    await HubWriter.create(box, "work", { [agent]: ["source.push", "hub.session"] });
    const key = await writeTestKey(box.root, agent);
    await box.ok("work", "enable", "--agent", agent, "--key", key.path);
    box.git("work", "switch", "--quiet", "--create", "topic");

    const asked = agent === "gemini" ? ASKED : "";
    const commands = [committing("retry", asked), committing("bound", asked)];
    const requests = await runAgent(box, agent, "work", { prompt: PROMPT, commands });
    equal(timesIn(requests.at(-1)!, "Your rights in this repository"), 1);
    deepEqual(listFailures(box.open("work")), []);

    const [first, second] = [captured(box, "work", "HEAD~"), captured(box, "work")];
    deepEqual([first.prompts, first.calls.length, second.prompts], [[PROMPT], 1, []]);
    match(second.calls.join(), /^echo bound/);
    ok(!first.text.includes("Your rights"));
    using hub = openHub(box.open("work"), box.context("work"));
    const session = (await hub.session(first.trailers[0]))!;
    deepEqual(session.commits, [first.commit, second.commit]);
    deepEqual(session.prompts.map(({ prompt }) => prompt), [PROMPT]);
    equal(session.closed?.summary, FINAL_REPLY);
    deepEqual(session.usage, {
      inputTokens: 3 * (TOKENS.fresh + TOKENS.cached),
      outputTokens: 3 * TOKENS.output,
    });

    box.git("work", "switch", "--quiet", "main");
    box.commit("work", "Meanwhile", { other: "" });
    box.git("work", "rebase", "--quiet", "main", "topic");
    match(await box.ok("work", "why", "retry.txt:1"), new RegExp(PROMPT));
    box.git("work", "switch", "--quiet", "main");
    box.git("work", "merge", "--squash", "topic");
    box.git("work", "commit", "--quiet", "--message", "Bound the retries (#1)");
    match(await box.ok("work", "why", "bound.txt:1"), new RegExp(PROMPT));
  });

  test(`${agent}: a start in a subfolder is captured, and what follows the commit waits`, async (box) => {
    await enabledClone(box, "work");
    box.write("work/sub/keep", "");
    await runAgent(box, agent, "work/sub", { prompt: PROMPT, commands: [committing("a")] });
    deepEqual(captured(box, "work").prompts, [PROMPT]);
    const rest = await box.ok("work", "point", "show", await box.ok("work", "point", "save"));
    deepEqual([timesIn(rest, FINAL_REPLY), timesIn(rest, PROMPT)], [1, 0]);
  });

  test(`${agent}: a sub-agent's commit gets both conversations`, async (box) => {
    await enabledClone(box, "work");
    await runAgent(box, agent, "work", {
      prompt: PROMPT,
      first: SUB_AGENT[agent],
      commands: [
        committing("a"),
        ...agent === "gemini" ? [`git commit --amend -C HEAD ${ASKED}`] : [],
      ],
    });
    equal(captured(box, "work").trailers.length, 1);
    const { prompts, calls, text } = captured(box, "work", agent === "gemini" ? "@{1}" : "HEAD");
    equal(prompts[0], PROMPT);
    match(calls.at(-1)!, /git commit/);
    equal(timesIn(text, PROMPT), 1);
  });

  test(`Claude Code starts a job, and ${agent} resumes it in another clone, hearing it once`, async (box) => {
    await enabledClone(box, "first");
    box.git("first", "remote", "add", "origin", box.init("remote.git", "--bare"));
    await runAgent(box, "claude", "first", { prompt: PROMPT, commands: [committing("a")] });
    await box.ok("first", "point", "push", "--with-code");

    box.git(".", "clone", "--quiet", "remote.git", "second");
    await box.ok("second", "enable", "--agent", agent);
    const args = resumeArgs(await box.ok("second", "point", "resume", "--into", agent));
    const turn = { prompt: "Now finish it", commands: [committing("b")], args };
    const requests = await runAgent(box, agent, "second", turn);
    equal(timesIn(requests.at(-1)!, PROMPT), 1);

    const { prompts, points, text } = captured(box, "second");
    deepEqual(prompts, ["Now finish it"]);
    equal(timesIn(text, PROMPT), 0);
    const parent = box.git("second", "rev-parse", `${points[0]}^`);
    equal(parent, captured(box, "first").points[0]);
  });
}

test("a fork of a Claude Code conversation reports only its own tokens", async (box) => {
  box.init("work");
  await HubWriter.create(box, "work", { claude: ["hub.session"] });
  const key = await writeTestKey(box.root, "claude");
  await box.ok("work", "enable", "--agent", "claude", "--key", key.path);
  await runAgent(box, "claude", "work", { prompt: PROMPT, commands: [committing("a")] });
  const args = ["--continue", "--fork-session"];
  await runAgent(box, "claude", "work", { prompt: "Go on", commands: [committing("b")], args });

  const [parent, fork] = [captured(box, "work", "HEAD~"), captured(box, "work")];
  deepEqual(fork.prompts, ["Go on"]);
  notEqual(fork.trailers[0], parent.trailers[0]);
  using hub = openHub(box.open("work"), box.context("work"));
  for (const { trailers } of [parent, fork]) {
    equal((await hub.session(trailers[0]))?.usage?.outputTokens, 2 * TOKENS.output);
  }
});

test("Claude Code's conversation is kept and closed though it ends inside a submodule", async (box) => {
  box.init("work");
  await HubWriter.create(box, "work", { claude: ["hub.session"] });
  const key = await writeTestKey(box.root, "claude");
  await box.ok("work", "enable", "--agent", "claude", "--key", key.path);
  // A command that differs, as another version's would, is run as well.
  const settings = "home/.claude/settings.json";
  box.write(settings, box.read(settings).replaceAll("sh -c", "sh  -c"));
  box.init("work/vendor");
  await runAgent(box, "claude", "work", { prompt: PROMPT, commands: ["cd vendor"] });

  using hub = openHub(box.open("work"), box.context("work"));
  const { prompts, closed } = (await hub.session((await hub.sessions()).items[0].session))!;
  deepEqual([prompts.map(({ prompt }) => prompt), closed?.summary], [[PROMPT], FINAL_REPLY]);
});

test("Codex hears its context once, though the user's settings have the hooks too", async (box) => {
  await enabledClone(box, "work");
  await runAgent(box, "claude", "work", { prompt: PROMPT, commands: [committing("a")] });
  box.write("home/.codex/hooks.json", box.read("work/.codex/hooks.json"));
  const [request] = await runAgent(box, "codex", "work", { prompt: "Go on", commands: [] });
  equal(timesIn(request, "Where the branch main left off"), 1);
  match(request, new RegExp(PROMPT));
});

test("each agent finds the MCP server that `enable` registered", async (box) => {
  await enabledClone(box, "work");
  // Codex gives a server little more than HOME, so the program's caches must be found from there.
  Deno.mkdirSync(box.path("home/.cache"), { recursive: true });
  Deno.symlinkSync(box.env.DENO_DIR, box.path("home/.cache/deno"));
  if (stat(box.env.WAYMARK_CACHE)) {
    Deno.symlinkSync(box.env.WAYMARK_CACHE, box.path("home/.cache/waymark"));
  }
  const listTools = { name: "exec", source: "text(ALL_TOOLS.map(({ name }) => name).join());" };
  // It also starts a turn without waiting for a server, unless that is required.
  const settings = "work/.codex/config.toml";
  box.write(settings, `${box.read(settings)}required = true\n`);
  for (const agent of AGENTS) {
    const first = agent === "codex" ? listTools : undefined;
    const requests = await runAgent(box, agent, "work", { prompt: PROMPT, first, commands: [] });
    ok(/mcp_+waymark_+why/.test(requests.at(-1)!), agent);
  }
});
