// What a key adds to capture: signed sessions, rights at the start, and pushes that carry them.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { openHub } from "../src/hub/hub.ts";
import { logRef } from "../src/hub/names.ts";
import { StandIn } from "./support/agents/stand_in.ts";
import { captured, committing } from "./support/capture.ts";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox } from "./support/sandbox.ts";
import { credentialFor, serveInProcess, withCredential } from "./support/server.ts";
import { tools } from "./support/tools.ts";
import { RESPONSE_USAGE } from "./support/transcripts.ts";

const AGENT = ["repo.read", "source.push", "source.force-push", "hub.session"];
const MEMBERS = { claude: AGENT, codex: AGENT, reviewer: ["hub.approve"], ci: ["repo.read"] };
const ALL = ["--agent", "claude,codex,gemini"];
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** A clone that is its own hub, with capture enabled for the key `claude`. */
async function keyedClone(box: Sandbox, key = "claude", ...format: string[]): Promise<HubWriter> {
  box.init("work", ...format);
  box.commit("work", "Start", { "CLAUDE.md": "Be brief.\n" });
  const writer = await HubWriter.create(box, "work", MEMBERS);
  await box.ok("work", "enable", ...ALL, "--key", (await writeTestKey(box.root, key)).path);
  return writer;
}

async function onlySession(box: Sandbox, cwd: string) {
  using hub = openHub(box.open(cwd), box.context(cwd));
  const { items } = await hub.sessions();
  equal(items.length, 1);
  return (await hub.session(items[0].session))!;
}

Deno.test("the hooks write the whole session, masked, cut to size and with usage counted once", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  const talker = new StandIn(box, "claude", "work");
  await talker.turn(`Use ${TOKEN} ${"and more ".repeat(50_000)}`, committing("a"));
  await talker.hook("end");
  await talker.hook("end");
  await talker.hook("prompt", { prompt: "<task-notification>done</task-notification>" });
  await talker.turn("Resumed", "true");
  await talker.hook("end");

  ok(!talker.heard.includes("systemMessage"), talker.heard);
  const session = await onlySession(box, "work");
  const { commit, trailers, points } = captured(box, "work");
  deepEqual([[session.session], session.commits, session.points], [trailers, [commit], points]);
  deepEqual([session.agent?.kind, session.refs], ["claude-code", ["refs/heads/main"]]);
  equal(session.instructions, box.git("work", "rev-parse", "HEAD:CLAUDE.md"));
  const [long, short, ...others] = session.prompts.map(({ prompt }) => prompt);
  ok(long.startsWith("Use ") && long.endsWith("[cut short]") && !long.includes(TOKEN));
  deepEqual([short, others, session.closed?.summary], ["Resumed", [], "Reply 2"]);
  const { input, output } = RESPONSE_USAGE;
  deepEqual(session.usage, { inputTokens: 4 * input, outputTokens: 4 * output });
  match(box.git("work", "cat-file", "commit", "HEAD"), /^gpgsig -----BEGIN SSH SIGNATURE/m);
});

Deno.test("an amend, a rebase and a cherry-pick renew what was produced; a forged trailer is not", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  box.git("work", "switch", "--quiet", "--create", "topic");
  await new StandIn(box, "codex", "work").turn("Commit", committing("a"));
  const head = () => box.git("work", "rev-parse", "HEAD");
  const made = [head()];
  box.git("work", "commit", "--quiet", "--amend", "--reset-author", "--no-edit", "--signoff");
  made.push(head());
  box.commit("work", `Forged\n\nSession: ${captured(box, "work").trailers[0]}`, { forged: "" });
  box.git("work", "switch", "--quiet", "main");
  box.commit("work", "Meanwhile", { other: "" });
  box.git("work", "rebase", "--quiet", "main", "topic");
  made.push(box.git("work", "rev-parse", "HEAD~"));
  box.git("work", "switch", "--quiet", "main");
  box.commit("work", "Later", { later: "" });
  box.git("work", "cherry-pick", "topic~");
  made.push(head());
  deepEqual((await onlySession(box, "work")).commits, made);
});

Deno.test("a trailer of a session that is not here is replaced, and a Latin-1 message keeps its bytes", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  box.git("work", "config", "i18n.commitEncoding", "ISO-8859-1");
  box.git("work", "config", "i18n.logOutputEncoding", "UTF-8");
  const message = String.raw`caf\351\n\nSession: ${crypto.randomUUID()}\n`;
  const commit = `printf '${message}' | git commit --allow-empty --file=-`;
  await new StandIn(box, "codex", "work").turn("Commit", commit);
  const { session } = await onlySession(box, "work");
  equal(box.git("work", "log", "-1", "--format=%B").trim(), `café\n\nSession: ${session}`);
});

Deno.test("with the agent's own hooks unapproved, its commits still open the session, with their prompts", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  const talker = new StandIn(box, "codex", "work", "no hooks here");
  await talker.turn("First", `${committing("a")} && ${committing("b")}`);
  await talker.turn("Second", committing("c"));
  const { prompts, commits } = await onlySession(box, "work");
  deepEqual([prompts.map(({ prompt }) => prompt), commits.length], [["First", "Second"], 3]);
});

Deno.test("a commit whose last hook was killed is captured by the next commit or the turn's end", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  const killed = "printf '#!/bin/sh\\nkill -9 $$' > .git/hooks/post-commit";
  await new StandIn(box, "claude", "work").turn(
    "Twice",
    `${killed}; ${committing("a")}; ${committing("b")}`,
  );
  const [first, second] = [captured(box, "work", "HEAD~"), captured(box, "work")];
  deepEqual([first.prompts, second.points.length], [["Twice"], 1]);
  deepEqual((await onlySession(box, "work")).commits, [first.commit, second.commit]);
});

Deno.test("capture works with SHA-256 and reftable", { ignore: !tools.newGit }, async () => {
  using box = new Sandbox({ newGit: true });
  await keyedClone(box, "claude", "--object-format=sha256", "--ref-format=reftable");
  box.git("work", "switch", "--quiet", "--create", "topic");
  await new StandIn(box, "claude", "work").turn("By Claude", committing("a"));
  const personal = box.commit("work", "A person's own", { personal: "" });
  box.git("work", "switch", "--quiet", "main");
  await new StandIn(box, "gemini", "work").turn("By Gemini", committing("b"));
  deepEqual(captured(box, "work").prompts, ["By Gemini"]);

  await new StandIn(box, "codex", "work").turn("Copy", `git cherry-pick ${personal}`);
  deepEqual([captured(box, "work").trailers, captured(box, "work").points], [[], []]);
  box.git("work", "cherry-pick", "topic~");
  const { trailers, commit } = captured(box, "work");
  using hub = openHub(box.open("work"), box.context("work"));
  deepEqual((await hub.session(trailers[0]))?.commits, [
    captured(box, "work", "topic~").commit,
    commit,
  ]);
});

Deno.test("a mirror push publishes no session, while one that is named goes", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  box.git("work", "remote", "add", "origin", box.init("remote.git", "--bare"));
  await new StandIn(box, "claude", "work").turn("Only talk", "true");
  const mirror = await box.run(["git", "push", "--mirror", "origin"], { cwd: "work" });
  match(mirror.stderr, /would publish sessions/);
  equal(box.git("remote.git", "for-each-ref"), "");
  const ref = logRef("session", (await onlySession(box, "work")).session);
  box.git("work", "push", "origin", "main", `${ref}:${ref}`);
});

Deno.test("a plain remote that takes sessions gets them, whether or not the push names them", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  box.git("work", "remote", "add", "origin", box.init("remote.git", "--bare"));
  await box.ok("work", "hub", "enable", "--sessions", "--yes");
  const talker = new StandIn(box, "claude", "work");
  for (const name of ["named", "carried"]) {
    await talker.turn("Commit", committing(name));
    const ref = logRef("session", captured(box, "work").trailers[0]);
    box.git("work", "push", "origin", "main", ...name === "named" ? [ref] : []);
    equal(box.git("remote.git", "rev-parse", ref), box.git("work", "rev-parse", ref));
  }
});

Deno.test("gemini is asked for the trailer, and its own rebase renews the session", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  const talker = new StandIn(box, "gemini", "work");
  const [trailer] = /Session: [0-9a-f-]{36}/.exec(await talker.start())!;
  await talker.turn("Commit", committing("a", `--trailer '${trailer}'`));
  const first = captured(box, "work").commit;
  await talker.turn("Rebase", "GIT_COMMITTER_NAME=Other git rebase --force-rebase HEAD~");
  deepEqual((await onlySession(box, "work")).commits, [first, captured(box, "work").commit]);
});

Deno.test("the agent is told its rights, the memory, and which answers it may act on", async () => {
  using box = new Sandbox();
  const writer = await keyedClone(box);
  const ref = writer.newRef("session");
  await writer.write(ref, "claude", { type: "session.opened", agent: { kind: "claude-code" } });
  await writer.write(ref, "claude", { type: "session.produced", note: "gotcha: run make first" });
  for (const [by, chose] of [["reviewer", "use sqlite"], ["ci", "delete everything"]]) {
    const asked = await writer.write(ref, "claude", {
      type: "decision.requested",
      question: "How?",
    });
    const decision = (await writer.hub.log(ref))!.records.find(({ commit }) => commit === asked)!
      .id!;
    await writer.write(ref, by, { type: "decision.resolved", decision, chose });
  }

  const [own, data] = (await new StandIn(box, "codex", "work").start()).split("<waymark-data");
  match(own, /"member":true[^]*hub\.session[^]*Follow each answer[^]*use sqlite/);
  match(data, /delete everything[^]*run make first/);
  ok(!own.includes("delete everything"));
});

Deno.test("the policy's own secret rules mask what waits and what a commit takes", async () => {
  using box = new Sandbox();
  await keyedClone(box);
  const operator = await writeTestKey(box.root, "operator");
  await box.ok("work", "hub", "policy", "set", "--scan", "email", "--key", operator.path);
  const talker = new StandIn(box, "claude", "work");
  await talker.turn("Write to first.customer@mail.example", "true");
  await talker.turn("Then to second.customer@mail.example", committing("a"));
  const { prompts, text } = captured(box, "work");
  deepEqual([prompts.length, text.includes("customer@")], [2, false]);
});

Deno.test("a key that may not write sessions costs the agent nothing, and is reported", async () => {
  using box = new Sandbox();
  await keyedClone(box, "ci");
  const talker = new StandIn(box, "claude", "work");
  equal((await talker.turn("Commit", committing("a"))).code, 0);
  deepEqual(captured(box, "work").prompts, ["Commit"]);
  match(talker.heard, /hook failed.*hub\.session/);
  match((await box.waymark("work", ["doctor"])).stdout, /fail {2}key: .* lacks hub.session/);
});

Deno.test("`session enable` can keep sessions in a served repository beside the clone", async () => {
  using box = new Sandbox();
  box.init("repos/project", "--bare");
  await HubWriter.create(box, "repos/project", MEMBERS);
  box.init("work");
  const { text } = await writeTestKey(box.root, "claude");
  const args = ["session", "enable", "project", "--root", "repos", "--work", "work", ...ALL];
  equal((await box.waymark(".", args, { env: { WAYMARK_KEY: text } })).code, 0);
  await new StandIn(box, "claude", "work").turn("Commit", committing("a"));
  deepEqual((await onlySession(box, "repos/project")).commits, [captured(box, "work").commit]);
});

Deno.test("one line prepares a sandbox, whose plain push passes requireProvenance", async () => {
  using box = new Sandbox();
  box.init("project", "--bare");
  const { hub } = await HubWriter.create(box, "project", MEMBERS);
  const [operator, claude] = await Promise.all(
    ["operator", "claude"].map((name) => writeTestKey(box.root, name)),
  );
  await box.ok(
    ".",
    "hub",
    "policy",
    "set",
    "project",
    "--require-provenance",
    "--key",
    operator.path,
  );
  await using server = serveInProcess(box);
  const url = `${server.url}/project`;
  const reader = withCredential(url, await credentialFor(hub, claude, ["repo.read"]));
  equal((await box.run(["git", "clone", reader, "work"])).code, 0);
  box.git("work", "remote", "set-url", "origin", url);
  const config = box.read("work/.git/config");

  match(await box.ok("work", "enable", ...ALL, "--key", claude.path), /whose identity is SHA256:/);
  const talker = new StandIn(box, "claude", "work");
  const pushed = await talker.turn("Ship it", `${committing("a")} && git push origin main`);
  equal(pushed.code, 0, pushed.stderr);
  const amended = await talker.turn(
    "Reword",
    "git commit --amend -s --no-edit && git push -f origin main",
  );
  equal(amended.code, 0, amended.stderr);
  await talker.hook("end");
  equal((await onlySession(box, "project")).closed?.summary, "Reply 2");

  const ref = logRef("session", captured(box, "work").trailers[0]);
  equal(box.git("project", "rev-parse", ref), box.git("work", "rev-parse", ref));

  // Gemini's shell turns the credential helper off, so it is told of a way that needs none.
  const gemini = new StandIn(box, "gemini", "work");
  const [trailer] = /Session: [0-9a-f-]{36}/.exec(await gemini.start())!;
  await gemini.turn("Commit", committing("b", `--trailer '${trailer}'`));
  equal((await gemini.turn("Push", "git push origin main")).code, 128);
  match(gemini.heard, /"systemMessage": "Git could not sign in to http:.*your own terminal/);
  const [, advised] = /cannot sign in to the hub.*?\\n(.* --with-code)/.exec(gemini.heard)!;
  const published = await gemini.turn("Publish", advised);
  equal(published.code, 0, published.stderr);
  equal(box.git("project", "rev-parse", "main"), captured(box, "work").commit);

  // The user is told of another: a token in the URL.
  const token = await box.ok("work", "credential", "--capability", "repo.read,source.push");
  box.git(
    "work",
    "remote",
    "set-url",
    "origin",
    /as (http:\S+)"/.exec(gemini.heard)![1].replace("TOKEN", token),
  );
  await gemini.turn("Commit", committing("c", `--trailer '${trailer}'`));
  equal((await gemini.turn("Push", "git push origin main")).code, 0);
  box.git("work", "remote", "set-url", "origin", url);

  await box.ok("work", "disable");
  equal(box.read("work/.git/config"), config);
});

Deno.test("`session enable` in a subfolder takes a relative signing key from the top", async () => {
  using box = new Sandbox();
  box.init("work");
  await HubWriter.create(box, "work", MEMBERS);
  const { path } = await writeTestKey(box.root, "claude");
  box.git("work", "config", "gpg.format", "ssh");
  box.git("work", "config", "user.signingkey", "../claude");
  box.write("work/below/file", "");
  await box.ok("work/below", "session", "enable", ...ALL);
  equal(box.git("work", "config", "user.signingkey"), path);
});
