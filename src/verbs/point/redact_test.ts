import { deepEqual, equal, match, notEqual, rejects } from "node:assert/strict";
import { foreignPoint, holdsText, Talker, team } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { remove } from "../../files.ts";
import { prepareCommit } from "../../point/handshake.ts";
import { headRef, nodeRef } from "../../point/refs.ts";
import { holdConversation } from "../../point/waiting.ts";
import { fetch, push } from "./exchange.ts";
import { redact } from "./redact.ts";

const text = "open-sesame";

for (const format of ["claude", "plain"] as const) {
  Deno.test(`${format}: a redacted text leaves the clone, and no later save restores it`, async () => {
    using box = new Sandbox();
    box.init("repo");
    const agent = new Talker(box, "repo", format);
    const untouched = agent.record("before");
    const old = agent.record(`the word is ${text}`);
    agent.say("after", { output: JSON.stringify({ said: text }) }).save({ branch: "side" });
    holdConversation(agent.repo, agent.context, { paths: [agent.say(`again ${text}`).path] });
    box.git("repo", "gc", "--quiet");

    const { point, edited, waiting } = await redact(agent, { name: old, text });
    deepEqual([edited, waiting], [2, 1]);
    equal(await holdsText(box, "repo", text), false);
    equal(agent.point(old.slice(0, 8)).id, point);
    equal((await redact(agent, { name: old, text: "open-seasme" })).edited, 0);
    match(box.warnings.join(), /redacted before, or is mistyped/);
    deepEqual(agent.point("master").manifest.parents, [untouched]);
    deepEqual(agent.prompts("side"), ["before", "the word is [REDACTED]", "after"]);

    agent.say("Remove it", { command: `point redact master --text ${text}` }).save();
    remove(box.path("repo/.git/point"));
    equal(agent.save().point, null);
    equal(await holdsText(box, "repo", text), false);
    box.git("repo", "fsck", "--strict");
    box.git("repo", "gc", "--quiet");
  });
}

Deno.test("redacting a prompt by its id also clears the title made of it", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record(`${text}\nand ${"much ".repeat(60)}`);
  const [{ id }] = agent.events();
  await rejects(redact(agent, { name: "master", event: "none" }), /no event/);
  await rejects(redact(agent, { name: "master", text: "absent" }), /not in the lineage/);
  await redact(agent, { name: "master", event: id });
  deepEqual(agent.events()[0], { id, type: "redacted", text: "[REDACTED]", redacted: true });
  equal(await holdsText(box, "repo", text), false);
});

Deno.test("a teammate's next push does not bring back what was redacted on the remote", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const leaked = ours.record(`use ${text}`);
  await push(ours);
  await push(ours, { name: leaked });
  box.git("theirs", "fetch", "--quiet");
  theirs.record("pushed since");
  await push(theirs);
  theirs.record("not yet pushed");
  theirs.record("on a new branch", { branch: "new" });
  ours.record("private");

  await redact(ours, { name: "master", text, push: true });
  equal(await holdsText(box, "ours", text), false);
  deepEqual(ours.prompts("origin/master"), ["use [REDACTED]", "pushed since"]);
  await push(theirs, { name: "new" });
  await push(theirs);
  deepEqual(theirs.prompts(), ["use [REDACTED]", "pushed since", "not yet pushed"]);
  equal(await holdsText(box, "theirs", text), false);
  box.git("theirs", "fsck", "--strict");

  box.git(".", "clone", "--quiet", "--no-local", "remote.git", "fresh");
  equal(await holdsText(box, "fresh", text), false);
  equal(box.git("remote.git", "for-each-ref", nodeRef(leaked)), "");
  equal(new Talker(box, "fresh").point(leaked).id, ours.point(leaked).id);
});

Deno.test("a plain push neither forces a redaction nor unites it with the old Points", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  ours.record(`use ${text}`);
  await push(ours);
  await redact(ours, { name: "master", text });
  await rejects(push(ours), /still holds content that was redacted here/);
  equal(await holdsText(box, "ours", text), false);
  deepEqual((await redact(ours, { push: true })).pushed, [headRef("master")]);
  equal((await push(ours)).outcome, "unchanged");
});

Deno.test("two redactions of one Point, made apart, both hold", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  ours.say("start", { output: "first-leak", reply: "second-leak" }).save();
  ours.record("next");
  await push(ours);
  await fetch(theirs);
  await redact(theirs, { name: "master", text: "second-leak" });
  await redact(ours, { name: "master", text: "first-leak", push: true });
  await redact(theirs, { push: true });
  await fetch(ours);
  equal(ours.point("master").id, theirs.point("master").id);
  deepEqual(ours.prompts(), ["start", "next"]);
  for (const cwd of ["ours", "theirs"]) equal(await holdsText(box, cwd, "-leak"), false);
});

Deno.test("a Point that claims to replace its own ancestor, or code, erases nothing", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  const honest = ours.record("honest");
  await push(ours);
  const dangling = await foreignPoint(box, "ours", { "work.c": "unpushed work" });
  const claim = await foreignPoint(box, "remote.git", {
    "manifest.json": JSON.stringify({ ...ours.point(honest).manifest, parents: [honest] }),
    "session.jsonl": "",
  }, { parents: [honest], message: `T\n\nPoint-Replaces: ${honest}\nPoint-Replaces: ${dangling}` });
  box.git("remote.git", "update-ref", headRef("master"), claim);
  await fetch(ours);
  deepEqual(ours.prompts("origin/master"), ["honest"]);
  equal(box.git("ours", "show", `${dangling}:work.c`), "unpushed work");
});

Deno.test("a committed file with the same bytes as a session survives the session's redaction", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo", "plain");
  const line = `{"id":"a","text":"${text}"}\n`;
  Deno.writeTextFileSync(agent.path, line);
  box.commit("repo", "Keep the log", { "log.jsonl": line });
  const { point } = agent.save();
  notEqual((await redact(agent, { name: "master", text })).point, point);
  equal(box.git("repo", "show", "HEAD:log.jsonl"), line.trim());
});

Deno.test("a claim that is not a redaction of the same events replaces nothing", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  const unpushed = ours.record("my only copy");
  const { manifest } = ours.point(unpushed);
  const sessions = { empty: "", guessed: '{"id":"1","text":"[REDACTED]","redacted":true}\n' };
  for (const [branch, session] of Object.entries(sessions)) {
    const files = { "manifest.json": JSON.stringify(manifest), "session.jsonl": session };
    const message = `T\n\nPoint-Replaces: ${unpushed}`;
    const claim = await foreignPoint(box, "remote.git", files, { message });
    box.git("remote.git", "update-ref", headRef(branch), claim);
  }
  equal((await fetch(ours)).redacted, 0);
  equal(ours.point("master").id, unpushed);
  await redact(ours, { name: "master", text: "only" });
  await fetch(ours);
  deepEqual(ours.prompts(), ["my [REDACTED] copy"]);
});

Deno.test("a push that applies a teammate's redaction says so", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  ours.record(`use ${text}`);
  await push(ours);
  await fetch(theirs);
  await redact(theirs, { name: "master", text, push: true });
  deepEqual(box.warnings, []);
  await push(ours);
  match(box.warnings.join(), /a redaction on origin replaces 1 of the Points here/);
});

Deno.test("--event takes the very id before one that only starts so, and guesses at none", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo", "plain");
  for (const id of ["e1", "e10", "turn-a", "turn-b", "xyz"]) {
    Deno.writeTextFileSync(agent.path, `${JSON.stringify({ id, text })}\n`, { append: true });
    agent.save();
  }
  await rejects(redact(agent, { name: "master", event: "" }), /either --event/);
  await rejects(redact(agent, { name: "master", event: "x" }), /no event/);
  await rejects(redact(agent, { name: "master", event: "turn" }), /several/);
  await redact(agent, { name: "master", event: "e1" });
  deepEqual(agent.events().filter(({ redacted }) => redacted).map(({ id }) => id), ["e1"]);
});

Deno.test("a text is also removed from the title of a prepared capture", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("one");
  prepareCommit(agent.repo, agent.context, { paths: [agent.path] }, { title: `Use ${text}` });
  await redact(agent, { name: "master", text });
  equal(await holdsText(box, "repo", text), false);
});

Deno.test("a redacted text stays out of later titles and labels, and however JSON spells it", async () => {
  using box = new Sandbox();
  box.init("repo");
  const text = "süß&geheim/x";
  const agent = new Talker(box, "repo", "plain");
  agent.record(`the word is ${text}`);
  await redact(agent, { name: "master", text });

  const escaped = String.raw`{"id":"py","type":"user","text":"say s\u00fc\u00df\u0026geheim\/x"}`;
  Deno.writeTextFileSync(agent.path, `${escaped}\n`, { append: true });
  agent.save({ title: `Rotate ${text}` });
  deepEqual(agent.prompts().at(-1), "say [REDACTED]");
  equal(agent.point("master").manifest.title, "Rotate [REDACTED]");

  box.git("repo", "switch", "--quiet", "--create", `drop-${text}`);
  agent.save({ commit: box.commit("repo", `Drop ${text}`, { [text]: "", "kept": "" }) });
  const { manifest, change } = agent.point("master");
  deepEqual(
    [manifest.title, manifest.git.branch, change!.subject, change!.files.map(({ path }) => path)],
    ["Drop [REDACTED]", "drop-[REDACTED]", "Drop [REDACTED]", ["kept"]],
  );
});
