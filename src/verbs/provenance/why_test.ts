import assert from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Talker, team } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { openHub } from "../../hub/hub.ts";
import { parseLogRef } from "../../hub/names.ts";
import { redactPoints } from "../point/redact.ts";
import { why } from "./why.ts";

const SESSION = "0198f2aa-71c4-7d2e-9a3b-4c5d6e7f8a9b";
const RETRY = 'export const retry = (run) => attempt(run, "three times");';
const BACKOFF = "export const backoff = (attempt) => 2 ** attempt * 100;";
const SPACER = "// a\n// b\n// c\n// d\n// e\n// f\n// g\n";

/** Every commit is authored in one second, which is when rewrites are hardest to tell apart. */
function sandbox(): Sandbox {
  const box = new Sandbox();
  box.env.GIT_AUTHOR_DATE = "2026-08-11T00:00:00Z";
  return box;
}

async function ask(box: Sandbox, cwd: string, target: string) {
  using hub = openHub(box.open(cwd), box.context(cwd));
  return await why({ repo: hub.repo, context: hub.context, hub }, target);
}

/** The prompt, and how each Point is linked. */
async function gist(box: Sandbox, cwd: string, target: string) {
  const { prompt, points } = await ask(box, cwd, target);
  return [prompt?.text ?? null, ...points.map(({ link }) => link)];
}

function append(agent: Talker, prompt: string, line: string): void {
  Deno.writeTextFileSync(agent.box.path(agent.cwd, "retry.ts"), `${line}\n`, { append: true });
  agent.say(prompt, { command: `echo '${line}' >> retry.ts`, reply: `Done: ${prompt}` });
}

async function commit(agent: Talker, subject: string, session: string | null = SESSION) {
  const id = agent.box.commit(agent.cwd, session ? `${subject}\n\nSession: ${session}` : subject);
  await agent.save({ commit: id, hubSession: session ?? undefined });
  return id;
}

/** Two commits of an agent's on `topic`, while a person changes the same file on `main`. */
async function divergedWork(box: Sandbox, session: string | null = SESSION) {
  const [agent] = team(box, "work");
  box.commit("work", "Add a file", { "retry.ts": SPACER });
  box.git("work", "switch", "--quiet", "--create", "topic");
  append(agent, "Add a retry", RETRY);
  const first = await commit(agent, "Retry", session);
  append(agent, "Now back off", BACKOFF);
  const second = await commit(agent, "Back off", session);
  box.git("work", "switch", "--quiet", "main");
  const persons = box.commit("work", "Add a heading", { "retry.ts": `// A heading\n${SPACER}` });
  return { agent, first, second, persons };
}

/** A clone with the code of `main` and the Points, and none of the commits that they name. */
function freshClone(box: Sandbox): string {
  box.git("work", "branch", "--quiet", "-D", "topic");
  box.git(".", "clone", "--quiet", "--no-local", "work", "fresh");
  return "fresh";
}

function squash(box: Sandbox, message: string): void {
  box.env.GIT_AUTHOR_DATE = "2026-08-12T00:00:00Z";
  box.git("work", "merge", "--quiet", "--squash", "topic");
  box.commit("work", message);
}

Deno.test("a line leads to the turn that wrote it, not the turn that committed it", async () => {
  for (const format of ["claude", "codex", "gemini"] as const) {
    using box = sandbox();
    box.init("work");
    const agent = new Talker(box, "work", format);
    append(agent, "Add a retry", RETRY);
    append(agent, "Now back off", BACKOFF);
    agent.say("Commit that", { command: "git add retry.ts && git commit -m Retry" });
    const id = await commit(agent, "Retry");

    const answer = await ask(box, "work", "retry.ts:2");
    assert.deepEqual(answer.line, { path: "retry.ts", number: 2, text: BACKOFF });
    assert.equal(answer.commit.id, id);
    assert.equal(answer.reply?.text, "Done: Now back off");
    assert.deepEqual([answer.prompt?.text, answer.prompt?.signer], ["Now back off", null]);
    assert.deepEqual(await gist(box, "work", "retry.ts:1:14"), ["Add a retry", "commit"]);
    assert.deepEqual(await gist(box, "work", `sha1:${id}`), ["Add a retry", "commit"]);
  }
});

Deno.test("the prompt is found in an earlier Point, past another agent's", async () => {
  using box = sandbox();
  const [agent] = team(box, "work");
  append(agent, "Add a retry", RETRY);
  await agent.save();
  await new Talker(box, "work").record("Something else");
  await commit(agent, "Retry");
  assert.deepEqual(await gist(box, "work", "HEAD"), ["Add a retry", "commit"]);
});

Deno.test("a person's commit has no prompt, however close it is to an agent's", async () => {
  using box = sandbox();
  const { persons } = await divergedWork(box);
  assert.deepEqual(await gist(box, "work", persons), [null]);
  box.git("work", "switch", "--quiet", "topic");
  box.git("work", "revert", "--no-edit", "HEAD");
  assert.deepEqual(await gist(box, "work", "HEAD"), [null]);
  box.commit("work", "Retry", { "retry.ts": "// Rewritten by hand\n" });
  assert.deepEqual(await gist(box, "work", "HEAD"), [null]);
});

Deno.test("an amend is followed, whether it changes the message or the content", async () => {
  using box = sandbox();
  await divergedWork(box, null);
  box.git("work", "switch", "--quiet", "topic");
  box.write("work/extra.txt", "More\n");
  box.git("work", "add", "extra.txt");
  box.git("work", "commit", "--quiet", "--amend", "--message", "Reworded");
  assert.deepEqual(await gist(box, "work", "HEAD"), ["Now back off", "rewrite"]);
});

Deno.test("a rebase or a cherry-pick is followed in a clone that never had the originals", async () => {
  for (const session of [SESSION, null]) {
    using box = sandbox();
    const { first, second } = await divergedWork(box, session);
    box.git("work", "cherry-pick", first, second);
    const fresh = freshClone(box);
    assert.equal(box.open(fresh).objects.has(first), false);
    assert.deepEqual(await gist(box, fresh, "retry.ts:9"), ["Add a retry", "rewrite"]);
    assert.deepEqual(await gist(box, fresh, "retry.ts:10"), ["Now back off", "rewrite"]);
    assert.equal((await ask(box, fresh, "HEAD")).points[0].commit, second);
  }
});

const SQUASHES = {
  "lists each message":
    `Retry well (#7)\n\n* Retry\n\nSession: ${SESSION}\n\n* Back off\n\nSession: ${SESSION}`,
  "lists only subjects": "Retry well (#7)\n\n* Retry\n* Back off",
  "keeps only the title": "Retry well (#7)",
};

for (const [style, message] of Object.entries(SQUASHES)) {
  Deno.test(`each line of a forge's squash that ${style} leads to its own prompt`, async () => {
    using box = sandbox();
    await divergedWork(box);
    squash(box, message);
    const fresh = freshClone(box);
    const [first, second] = [
      await ask(box, fresh, "retry.ts:9"),
      await ask(box, fresh, "retry.ts:10"),
    ];
    assert.deepEqual([first.prompt?.text, second.prompt?.text], ["Add a retry", "Now back off"]);
    assert.deepEqual(first.sessions.map(({ session, found }) => [session, found]), [[
      SESSION,
      false,
    ]]);
  });
}

Deno.test("a squash that leaves a file as its last commit did leads to the earlier ones too", async () => {
  using box = sandbox();
  const [agent] = team(box, "work");
  box.git("work", "switch", "--quiet", "--create", "topic");
  for (const [prompt, line] of [["Lay out", "// Retrying"], ["Add a retry", RETRY]]) {
    append(agent, prompt, line);
    await commit(agent, prompt);
  }
  await new Talker(box, "work").record("Something else");
  append(agent, "Now back off", BACKOFF);
  await commit(agent, "Back off");
  box.git("work", "switch", "--quiet", "main");
  box.git("work", "merge", "--quiet", "topic~2");
  squash(box, "Retry well (#7)");
  const fresh = freshClone(box);
  assert.deepEqual(await gist(box, fresh, "retry.ts:2"), ["Add a retry", "squash", "squash"]);
  assert.deepEqual(await gist(box, fresh, "retry.ts:3"), ["Now back off", "squash", "squash"]);
});

Deno.test("a commit made by hand is tied to a saved conversation that wrote its lines", async () => {
  using box = sandbox();
  const [agent] = team(box, "work");
  append(agent, "Add a retry", RETRY);
  await agent.save();
  box.commit("work", "Retry");
  assert.deepEqual(await gist(box, "work", "HEAD"), ["Add a retry", "content"]);
});

Deno.test("a redacted Point is followed, and what was redacted is not shown", async () => {
  using box = sandbox();
  const [agent] = team(box, "work");
  append(agent, "Add a retry for db.internal", RETRY);
  await commit(agent, "Retry");
  await redactPoints(agent, { points: [agent.point("master").id], texts: ["db.internal"] });
  const answer = await ask(box, "work", "HEAD");
  assert.deepEqual(answer.points.map(({ id }) => id), [agent.point("master").id]);
  assert.match(answer.prompt!.text, /^Add a retry for/);
  assert.doesNotMatch(JSON.stringify(answer), /db\.internal/);
});

/** A task, worked in a session with a decision, and sent as a pull request that is approved. */
async function signedWork(box: Sandbox) {
  const { first, second } = await divergedWork(box);
  const writer = await HubWriter.create(box, "work", {
    claude: ["hub.session", "hub.create-pr"],
    reviewer: ["hub.approve"],
  });
  const [task, pull, session] = [
    writer.newRef("task"),
    writer.newRef("pr"),
    `refs/hub/session/${SESSION}`,
  ];
  await writer.write(task, "operator", { type: "task.opened", title: "Be resilient" });
  const agent = { kind: "claude-code" };
  await writer.write(session, "claude", {
    type: "session.opened",
    agent,
    task: parseLogRef(task)!.id,
  });
  await writer.write(session, "claude", { type: "session.prompted", prompt: "Add a retry" });
  const asked = await writer.write(session, "claude", {
    type: "decision.requested",
    question: "How often?",
  });
  const decision = (await writer.record(session, asked)).id!;
  await writer.write(session, "reviewer", { type: "decision.resolved", decision, chose: "Three" });
  await writer.write(session, "claude", { type: "session.produced", commits: [first] });
  await writer.write(session, "claude", { type: "session.prompted", prompt: "Be gentler" });
  await writer.write(session, "claude", { type: "session.produced", commits: [second] });
  await writer.write(pull, "claude", {
    type: "pr.opened",
    title: "Retry well",
    base: "main",
    head: second,
  });
  await writer.write(pull, "reviewer", {
    type: "review.submitted",
    head: second,
    decision: "approve",
  });
  return { first, second, writer };
}

Deno.test("the signed side gives the signer, decision, task, pull request and approval", async () => {
  using box = sandbox();
  const { first, second } = await signedWork(box);
  const claude = { fingerprint: (await keyOf("claude")).fingerprint, name: "claude@example.com" };

  const { prompt, sessions: [session], tasks, pulls } = await ask(box, "work", first);
  assert.deepEqual([prompt?.text, prompt?.signer], ["Add a retry", claude]);
  assert.deepEqual([session.produced, session.signer], ["commit", claude]);
  assert.deepEqual(session.decisions.map(({ question, chose }) => [question, chose]), [[
    "How often?",
    "Three",
  ]]);
  assert.deepEqual(tasks.map(({ title }) => title), ["Be resilient"]);
  assert.deepEqual(pulls.map(({ title, approvals }) => [title, approvals[0].name]), [[
    "Retry well",
    "reviewer@example.com",
  ]]);

  // The Point's words differ from the signed ones here, so they must not be shown as signed.
  assert.equal((await ask(box, "work", second)).prompt?.signer, null);
  squash(box, "Retry well (#7)");
  const squashed = await ask(box, "work", "retry.ts:9");
  assert.deepEqual([squashed.sessions[0].produced, squashed.pulls.length], ["original", 1]);
});

Deno.test("with no Points and no git, a bare repository answers from the session", async () => {
  using box = sandbox();
  const { first, second } = await signedWork(box);
  box.init("served.git", "--bare");
  box.git(
    "work",
    "push",
    "--quiet",
    "../served.git",
    "topic",
    "refs/hub/*:refs/hub/*",
    "refs/meta/*:refs/meta/*",
  );
  box.env.PATH = "";
  assert.deepEqual(await gist(box, "served.git", first), ["Add a retry"]);
  assert.deepEqual(await gist(box, "served.git", second), ["Be gentler"]);
});

Deno.test("what a compromised key signed is no longer shown as signed", async () => {
  using box = sandbox();
  const { first, writer } = await signedWork(box);
  await writer.revoke("claude", "compromised");
  const { prompt, sessions: [session] } = await ask(box, "work", first);
  assert.deepEqual([prompt?.signer, session.found, session.signer], [null, false, null]);
});

Deno.test("a line that cannot be traced gets the reason", async () => {
  using box = sandbox();
  team(box, "work");
  box.write("work/README.md", "A project\nNew\n");
  await assert.rejects(ask(box, "work", "README.md:2"), /not committed yet/);
  await assert.rejects(ask(box, "work", "README.md:9"), /has only 2 lines/);
  await assert.rejects(ask(box, "work", "README.md:0"), /counted from 1/);
  await assert.rejects(ask(box, "work", "absent.ts:1"), /no such path/);
  await assert.rejects(ask(box, "work", "nowhere"), /names no commit/);
});

Deno.test("a line from beyond the edge of a shallow clone is not put down to the edge", async () => {
  using box = sandbox();
  await divergedWork(box);
  box.git(".", "clone", "--quiet", "--depth=2", "--branch=topic", "--no-local", "work", "shallow");
  await assert.rejects(ask(box, "shallow", "retry.ts:1"), /this clone is shallow/);
  assert.equal((await ask(box, "shallow", "retry.ts:9")).commit.subject, "Back off");
});

Deno.test("a file may be named through a link to its clone", async () => {
  using box = sandbox();
  team(box, "work");
  Deno.symlinkSync(box.path("work"), box.path("link"));
  assert.equal((await ask(box, "work", box.path("link/README.md:1"))).line?.path, "README.md");
});

Deno.test("a Point that only a signed session ties to a commit gives its prompt", async () => {
  using box = sandbox();
  const [agent] = team(box, "work");
  const writer = await HubWriter.create(box, "work", { claude: ["hub.session"] });
  const id = box.commit("work", `Retry\n\nSession: ${SESSION}`, { "retry.ts": `${RETRY}\n` });
  agent.say("Add a retry", { command: "./generate", reply: "Done" });
  const { point } = await agent.save();
  assert.deepEqual(await gist(box, "work", id), [null]);

  const session = `refs/hub/session/${SESSION}`;
  const points = [point!, "0123456789".repeat(4)];
  await writer.write(session, "claude", { type: "session.opened", agent: {} });
  await writer.write(session, "claude", { type: "session.produced", commits: [id], points });
  assert.deepEqual(await gist(box, "work", id), ["Add a retry", "session"]);
});
