import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { resolve } from "pathe";
import { filesBelow } from "../src/files.ts";
import { holdsText, Talker, team } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { ROOT, shared, tools } from "./support/tools.ts";

const EXAMPLE = resolve(ROOT, "examples/conversation.jsonl");
const SAMPLES = shared("harnesses/samples");

function transcriptsUnder(folder: string): string[] {
  return filesBelow(folder).filter((path) => path.endsWith(".jsonl")).map((path) =>
    `${folder}/${path}`
  );
}

/** Saves each transcript, commits through the handshake, pushes, and resumes in a second clone. */
async function story(transcripts: string[]): Promise<string> {
  using box = new Sandbox();
  const [agent] = team(box, "first");
  const saved: string[] = [];
  for (const path of transcripts) {
    const id = await box.ok("first", "point", "save", "--session", path);
    // A sample that is the start of an earlier one has nothing new.
    if (id !== "") saved.push(id);
  }
  ok(saved.length > transcripts.length * 0.8);
  equal(await box.ok("first", "point", "save", "--session", transcripts[0]), "");

  await box.ok("first", "point", "hooks", "install");
  box.write("first/src/retry.ts", "export const ATTEMPTS = 5;\n");
  box.git("first", "add", "--all");
  await box.ok("first/src", "point", "_prepare-commit", "--session", agent.say("Commit it").path);
  const commit = box.commit("first", "Bound the retries");
  const tip = JSON.parse(await box.ok("first", "point", "show", "master", "--json"));
  deepEqual([tip.manifest.kind, tip.manifest.git.commit, tip.events.length], ["commit", commit, 5]);
  await box.ok("first", "point", "push", "--with-code");

  box.git(".", "clone", "--quiet", "--single-branch", "--no-local", "remote.git", "second");
  equal(box.git("second", "rev-parse", "HEAD"), commit);
  match(await box.ok("second", "point", "fetch"), new RegExp(`${saved.length + 1} new Points`));
  const lines = (await box.ok("second", "point", "resume", "--format", "jsonl")).split("\n");
  deepEqual([...new Set(lines.map((line) => JSON.parse(line).point))], [...saved, tip.id]);
  const briefing = await box.ok("second", "point", "resume");
  match(briefing, new RegExp(`Commit it \\(commit ${commit.slice(0, 7)}\\)`));

  const next = new Talker(box, "second").say("Carry on");
  const id = await box.ok("second", "point", "save", "--session", next.path);
  deepEqual(next.point(id).manifest.parents, [tip.id]);
  for (const cwd of ["first", "second", "remote.git"]) box.git(cwd, "fsck", "--strict");
  for (const cwd of ["first", "second"]) equal(box.git(cwd, "status", "--porcelain"), "");
  return briefing;
}

Deno.test("a conversation is saved, committed, pushed, and resumed by a teammate", async () => {
  const briefing = await story([EXAMPLE]);
  match(briefing, /honour Retry-After/);
  doesNotMatch(briefing, /correct-horse/);
});

Deno.test("so is each real transcript", { ignore: !SAMPLES }, async () => {
  match(await story(transcriptsUnder(SAMPLES!)), /Create hello.txt and commit it/);
});

Deno.test("the commands name, list, search and redact Points", async () => {
  using box = new Sandbox();
  box.init("repo");
  const point = (...args: string[]) => box.ok("repo", "point", ...args);
  const piped = await box.waymark("repo", ["point", "save", "--session", "-"], {
    input: '{"id":"e1","role":"user","text":"Use \\u001b[31m hunter-two"}\nnot JSON',
  });
  match(piped.stderr, /line 2 of standard input[^]*saved 2 events on master; masked 0 secrets/);
  await point("branch", "idea");
  await point("switch", "idea");
  await point("save", "--session", EXAMPLE, "--title", "Retries");
  match(await point("log", "--graph"), /^\* \w{7} .* stash +\(idea\) Retries\n\* .*\(master\) Use/);
  match(await point("status"), /^Branch +idea at \w{7}\nParent +\w{7} Retries/);
  match(await point("search", "HUNTER"), /prompt e1\n +Use \\u001b\[31m hunter-two/);
  await box.waymark("repo", ["point", "redact", "idea", "--text", "-"], { input: "hunter-two\n" });
  match(await point("show", "master"), /prompt e1\n +Use \\u001b\[31m \[REDACTED\]/);

  const both = await box.waymark("repo", ["point", "save", "--detach", "--branch", "idea"]);
  equal(both.code, 2);
  match((await box.waymark("repo", ["point", "save"])).stderr, /no agent has a conversation/);
  match((await box.waymark("repo", ["point", "push"])).stderr, /has no remote/);
});

Deno.test("the demo saves the example and resumes it", async () => {
  using box = new Sandbox();
  const config = `--config=${ROOT}/deno.json`;
  const ran = await box.run([Deno.execPath(), "run", "-A", config, `${ROOT}/scripts/demo.ts`]);
  equal(ran.code, 0, ran.stderr);
  match(ran.stderr, /masked 1 secret/);
  match(ran.stdout, /Resumed context: 1 Point[^]*five attempts at most/);
});

Deno.test("agents that save at once in one worktree all land on the branch", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agents = ["a", "b", "c", "d"].map((prompt) => new Talker(box, "repo").say(prompt));
  const twice = [...agents, ...agents];
  await Promise.all(twice.map(({ path }) => box.ok("repo", "point", "save", "--session", path)));
  deepEqual(agents[0].prompts().sort(), ["a", "b", "c", "d"]);
});

for (const flag of ["--object-format=sha256", "--ref-format=reftable"]) {
  const newGit = flag.includes("reftable");
  Deno.test(`with ${flag}, a linked worktree's commit is captured, pushed and redacted`, {
    ignore: newGit && !tools.newGit,
  }, async () => {
    using box = new Sandbox({ newGit });
    box.init("main tree", flag);
    box.commit("main tree", "Start");
    box.git("main tree", "remote", "add", "origin", box.init("remote.git", "--bare", flag));
    box.git("main tree", "worktree", "add", "--quiet", "../linked");
    await box.ok("main tree", "point", "hooks", "install");
    const agent = new Talker(box, "linked").say("say open-sesame");
    await box.ok("linked", "point", "_prepare-commit", "--session", agent.path);
    box.commit("main tree", "A person's commit");
    const commit = box.commit("linked", "The agent's commit");
    equal(agent.point("master").manifest.git.commit, commit);

    await box.ok("linked", "point", "push", "--with-code");
    await box.ok("linked", "point", "redact", "master", "--text", "open-sesame", "--push");
    box.git("main tree", "fsck", "--strict");
    box.git(".", "clone", "--quiet", "--no-local", ...newGit ? [flag] : [], "remote.git", "fresh");
    match(await box.ok("fresh", "point", "resume"), /say \[REDACTED\]/);
    for (const cwd of ["main tree", "fresh"]) {
      equal(await holdsText(box, cwd, "open-sesame"), false);
    }
  });
}
