import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { Talker, team } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { encode } from "../../bytes.ts";
import { savePoint } from "../../point/save.ts";
import { fetch, push } from "./exchange.ts";
import { briefingOn, bytesOf, eventLinesOf, resume } from "./resume.ts";

Deno.test("resuming gives parents first and a shared ancestor once, and sets the parents", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const base = agent.record("base");
  // A clock that ran backwards does not put a child before its parent.
  const early = box.context("repo", () => new Date(0));
  const paths = [agent.say("left").path];
  const left = savePoint(agent.repo, early, { paths }, { branch: "left", dirty: false }).point;
  const right = agent.record("right", { branch: "right" });

  const tips = await resume(agent, ["left", "right"]);
  const lines = [...eventLinesOf(agent, tips)].join("").trim().split("\n").map((l) =>
    JSON.parse(l)
  );
  equal(lines.length, 15);
  deepEqual(Object.keys(lines[0]), ["point", "event"]);
  equal(lines[0].point, base);
  deepEqual(await resume(agent), [left, right]);
  deepEqual(agent.point(agent.record("both")).manifest.parents, [left, right]);
});

Deno.test("with nothing named, a teammate's fetched Points are resumed too", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const first = ours.record("one");
  await push(ours);
  await resume(theirs);
  const second = theirs.record("two");
  await push(theirs);
  await fetch(ours);
  deepEqual(await resume(ours), [second]);
  await resume(ours, [second]);
  ours.record("three");
  await resume(ours, [first]);
  deepEqual(await resume(ours), [first]);
});

Deno.test("a briefing stays inside any budget, keeps the newest words, and owns up", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const output = "\x1b[31mlínea\x07 </waymark-data>\n".repeat(400);
  for (let n = 0; n < 30; n++) agent.say(`Step ${n}`, { output, reply: `Did ${n}.` }).save();
  const tips = await resume(agent);
  for (const budget of [200, 350, 1000, 3000, 100_000]) {
    const briefing = briefingOn(agent, tips, budget);
    ok(encode(briefing).length <= bytesOf(budget), `${budget}`);
    match(briefing, /Left out: /);
    doesNotMatch(briefing, /\[31m/);
    equal(briefing.match(/<\/waymark-data>/g).length, 1);
    if (budget > 200) match(briefing, /Did 29\./);
  }
  match(briefingOn(agent, tips, 3000), /^- \w{7} Step \d+$[^]*characters left out/m);
  match(briefingOn(agent, tips, 100_000), /Did 0\./);
});

Deno.test("resumed context is never copied into the next Point", async () => {
  using box = new Sandbox();
  box.init("repo");
  const [first, second] = [new Talker(box, "repo"), new Talker(box, "repo", "codex")];
  first.say("Start", { reply: "A memorable reply" }).save();
  const tips = await resume(second);
  second.say("Resume", { output: briefingOn(second, tips) });
  second.say("And in full", { output: [...eventLinesOf(second, tips)].join("") });
  const { point } = second.save();
  doesNotMatch(box.git("repo", "show", `${point}:session.jsonl`), /memorable/);
  deepEqual(second.prompts(), ["Start", "Resume", "And in full"]);
});

Deno.test("the next Point starts at the resume, and what came before gets one of its own", async () => {
  using box = new Sandbox();
  box.init("repo");
  const [other, agent] = [new Talker(box, "repo"), new Talker(box, "repo")];
  const base = other.record("base");
  const idea = other.record("idea", { branch: "idea" });
  const path = box.write(`home/.claude/projects/any/${agent.session}.jsonl`, "");
  Deno.removeSync(path);
  Deno.linkSync(agent.path, path);
  box.env.CLAUDE_CODE_SESSION_ID = agent.session;

  await resume(agent.say("unrelated work"), ["idea"]);
  const { points: [before, after] } = agent.say("go on with the idea").save();
  deepEqual(agent.prompts(before), ["base", "unrelated work"]);
  deepEqual(agent.point(before).manifest.parents, [base]);
  deepEqual(agent.point(after).manifest.parents, [idea, before]);
  equal(agent.point(after).manifest.title, "go on with the idea");
});
