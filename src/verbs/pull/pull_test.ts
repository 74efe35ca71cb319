import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { Doorway, MAIN, TOPIC } from "../../../tests/support/door.ts";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { holdsText } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { tools } from "../../../tests/support/tools.ts";
import type { Rules } from "../../policy/document.ts";
import { redactEvent } from "../redact.ts";
import { allowedSigners, formatAllowedSigner } from "../trust/signers.ts";
import { defaultBranch } from "./branches.ts";
import { mergePull } from "./merge.ts";
import { closePull, openPull, reopenPull, updatePull } from "./propose.ts";
import { listPulls, showPull } from "./read.ts";
import { dismissReview, reportCheck, reviewPull } from "./review.ts";
import { commentOnPull, replyInThread, settleThread } from "./threads.ts";

const REVIEWED = { protected: [MAIN], requiredApprovals: 1, requiredChecks: ["test"] };
const APPROVE = { decision: "approve" } as const;

Deno.test("show says what still blocks the merge, until nothing does", async () => {
  using door = await Doorway.create({ ...REVIEWED, requireResolvedThreads: true });
  const [claude, reviewer, ci] = await Promise.all(
    ["claude", "reviewer", "ci"].map((name) => door.as(name)),
  );
  const head = door.writer.point(TOPIC, door.commit([door.main]));
  const id = await openPull(claude, { title: "Bound the retries", head: "topic" });
  const blockers = async () =>
    (await showPull(claude, id.slice(0, 8))).mergeable.reasons.join("\n");

  const thread = await commentOnPull(reviewer, id, {
    body: "Why five?",
    path: "retry.ts",
    line: 4,
  });
  match(await blockers(), /1 more approval.*\n.*check test.*\n.*1 open thread/);
  await replyInThread(claude, id, {
    thread: thread.slice(0, 30),
    body: "The gateway allows five.",
  });
  await settleThread(reviewer, id, { thread, resolved: true });
  await reportCheck(ci, id, { name: "test", status: "started", head: `sha1:${head.slice(0, 6)}` });
  match(await blockers(), /now: started\)$/);
  await reportCheck(ci, id, { name: "test", status: "success", head: "topic" });
  const review = await reviewPull(reviewer, id, APPROVE);
  equal(await blockers(), "");

  await dismissReview(reviewer, id, { review });
  match(await blockers(), /approval/);
  await closePull(claude, id);
  equal(await blockers(), "it is closed");
  deepEqual((await listPulls(claude, { state: "open" })).items, []);
  await reopenPull(claude, id);
  await reviewPull(reviewer, id, APPROVE);
  await updatePull(claude, id, { title: "Bound every retry" });
  equal(await blockers(), "");
  await updatePull(claude, id, { head: door.commit([head]) });
  match(await blockers(), /approval/);
});

Deno.test("nobody approves their own work, or reports a check that is not theirs", async () => {
  using door = await Doorway.create(REVIEWED);
  const operator = await door.as("operator");
  const id = await openPull(operator, { title: "Mine", head: door.commit([door.main]) });
  await rejects(reviewPull(operator, id, APPROVE), /cannot approve/);
  const lint = { name: "lint", status: "success", head: "current" } as const;
  await rejects(reportCheck(await door.as("ci"), id, lint), /hub.check:lint/);
  await rejects(closePull(await door.as("codex"), id), /hub.merge/);
});

Deno.test("a local merge passes the door: no right, an unmet rule or no provenance moves nothing", async () => {
  using door = await Doorway.create({ ...REVIEWED, requireProvenance: true });
  const head = door.commit([door.main]);
  const [unready, ready] = [await door.propose(head), await door.ready(head)];
  const before = [door.main, door.tip(ready.ref)];
  for (const name of ["ci", "claude", "stranger"]) {
    await rejects(mergePull(await door.as(name), ready.id), { kind: "refused" });
  }
  await rejects(mergePull(await door.as("operator"), unready.id), /1 more approval/);
  await rejects(mergePull(await door.as("operator"), ready.id), /no Session: trailer/);
  deepEqual([door.main, door.tip(ready.ref)], before);
});

for (const format of ["sha1", "sha256"]) {
  Deno.test(`merging fast-forwards, or makes a signed commit if the base moved (${format})`, async () => {
    using door = await Doorway.create(REVIEWED, `--object-format=${format}`);
    const { box } = door;
    const merger = await door.as("merger");
    const start = door.writer.point(MAIN, door.commit([door.main], { file: "a\nb\nc\n" }));
    const heads = ["A\nb\nc\n", "a\nb\nC\n", "Z\nb\nc\n"].map((file) =>
      door.commit([start], { file })
    );
    const [first, second, third] = [
      await door.ready(heads[0]),
      await door.ready(heads[1]),
      await door.ready(heads[2]),
    ];

    await rejects(mergePull(merger, first.id, { head: heads[1] }), /now proposes/);
    equal((await mergePull(merger, first.id)).commit, heads[0]);
    await rejects(mergePull(merger, first.id), /already merged/);
    const { commit } = await mergePull(merger, second.id);
    equal(
      box.git("project", "rev-list", "--parents", "-1", MAIN),
      `${commit} ${heads[0]} ${heads[1]}`,
    );
    equal(box.git("project", "show", `${MAIN}:file`), "A\nb\nC");
    const signers = box.write(
      "signers",
      (await allowedSigners(merger)).map(formatAllowedSigner).join("\n"),
    );
    box.git("project", "-c", `gpg.ssh.allowedSignersFile=${signers}`, "verify-commit", MAIN);

    match(
      (await showPull(merger, third.id)).blockers[0].reason,
      /conflicts.*both sides changed file/,
    );
    await rejects(mergePull(merger, third.id), { kind: "refused", message: /conflicts/ });
    equal(door.main, commit);
    box.git("project", "fsck", "--strict");
  });
}

Deno.test("`ours` and `theirs` fast-forward, or else keep one side's files whole", async () => {
  using door = await Doorway.create();
  const operator = await door.as("operator");
  const git = (...args: string[]) => door.box.git("project", ...args);
  const [a, b, c] = ["a", "b", "c"].map((name) =>
    door.commit([door.main], { [name]: name, clash: name })
  );
  const merge = async (head: string, strategy: "ours" | "theirs") =>
    (await mergePull(operator, (await door.propose(head)).id, { strategy })).commit;

  equal(await merge(a, "theirs"), a);
  const kept = await merge(b, "ours");
  equal(git("log", "-1", "--format=%P %T", MAIN), `${a} ${b} ${git("rev-parse", `${a}^{tree}`)}`);
  await merge(c, "theirs");
  equal(
    git("log", "-1", "--format=%P %T", MAIN),
    `${kept} ${c} ${git("rev-parse", `${c}^{tree}`)}`,
  );
  await rejects(merge(door.commit([], { other: "" }), "theirs"), /share no history/);
});

for (
  const [name, rules, by, why] of [
    ["review", REVIEWED, "operator", /changes of both sides/],
    ["provenance", { requireProvenance: true }, "operator", /changes of both sides/],
    ["hub.merge alone", {}, "merger", /source.push/],
  ] as const
) {
  Deno.test(`under ${name}, no strategy drops what the base has gained`, async () => {
    using door = await Doorway.create(rules as Partial<Rules>);
    const [a, b] = ["a", "b"].map((name) => door.commit([door.main], { [name]: name }));
    door.writer.point(MAIN, a);
    const { id } = await door.ready(b);
    await rejects(mergePull(await door.as(by), id, { strategy: "theirs" }), why);
    equal(door.main, a);
  });
}

Deno.test("merges that race all land", async () => {
  using door = await Doorway.create(REVIEWED);
  const merger = await door.as("merger");
  const pulls = [];
  for (const name of "abcd") {
    pulls.push(await door.ready(door.commit([door.main], { [name]: name })));
  }
  await Promise.all(pulls.map(({ id }) => mergePull(merger, id)));
  equal(door.box.git("project", "ls-tree", "--name-only", MAIN), "README.md\na\nb\nc\nd");
});

Deno.test("a head that is already in its base is recorded as merged, and nothing moves", async () => {
  using door = await Doorway.create();
  const { id } = await door.propose(door.main);
  const tip = door.writer.point(MAIN, door.commit([door.main]));
  equal((await mergePull(await door.as("merger"), id)).commit, tip);
  deepEqual([door.main, (await door.writer.hub.pull(id))!.state], [tip, "merged"]);
});

Deno.test("a branch that is checked out is not moved under its work tree", async () => {
  using door = await Doorway.create();
  const { id } = await door.propose(door.commit([door.main]));
  door.box.git("project", "worktree", "add", "--quiet", "../linked", "main");
  await rejects(mergePull(await door.as("merger"), id), /checked out/);
  door.box.git("linked", "switch", "--quiet", "--detach");
  await mergePull(await door.as("merger"), id);
});

Deno.test("nor is one that reftable says is checked out", { ignore: !tools.newGit }, async () => {
  using box = new Sandbox({ newGit: true });
  box.init("work", "--ref-format=reftable");
  box.commit("work", "Start");
  box.git("work", "switch", "--quiet", "--create", "topic");
  box.commit("work", "A change");
  const env = { WAYMARK_KEY: (await writeTestKey(box.root, "operator")).path };
  const run = (...args: string[]) => box.waymark("work", args, { env });
  await run("hub", "init");
  const id = (await run("pr", "open", "--title", "A change")).stdout.trim();

  box.git("work", "switch", "--quiet", "main");
  match((await run("pr", "merge", id)).stderr, /main is checked out/);
  box.git("work", "switch", "--quiet", "topic");
  box.git("work", "worktree", "add", "--quiet", "../linked", "main");
  match((await run("pr", "merge", id)).stderr, /main is checked out/);
  box.git("linked", "switch", "--quiet", "--detach");
  equal((await run("pr", "merge", id)).code, 0);
});

Deno.test("a merged pull request keeps its history when its author's grant expires", async () => {
  using door = await Doorway.create(REVIEWED);
  const { writer } = door;
  await writer.grant("claude", ["hub.create-pr"], { expiresAt: writer.after(60) });
  await writer.grant("reviewer", ["hub.approve"], { expiresAt: writer.after(60) });
  const merger = await door.as("merger");
  const { id } = await door.ready(door.commit([door.main]));
  await mergePull(merger, id);
  const before = await showPull(merger, id);
  writer.now = writer.after(3600);
  deepEqual(await showPull(merger, id), before);
  deepEqual([before.state, before.title, before.approvals.length], ["merged", "A change", 1]);
});

Deno.test("show gives the id that redact takes, and the words are gone at once", async () => {
  using door = await Doorway.create();
  const [reviewer, janitor] = [await door.as("reviewer"), await door.as("janitor")];
  const { id } = await door.propose(door.main);
  await commentOnPull(reviewer, id, { body: "It runs on wintermute" });
  await listPulls(reviewer);
  const target = (await showPull(reviewer, id)).events.at(-1)!.id!;

  await rejects(redactEvent(reviewer, "pr", id, { target }), /hub.redact/);
  await redactEvent(janitor, "pr", id, { target, reason: "leaked" });
  equal(await holdsText(door.box, "project", "wintermute"), false);
  deepEqual((await showPull(reviewer, id)).threads, []);
  await rejects(redactEvent(janitor, "pr", id, { target }), /redacted already/);
  door.box.git("project", "gc", "--quiet");
});

Deno.test("a pull request whose opening is redacted is not ready until it has a base again", async () => {
  using door = await Doorway.create();
  const [claude, janitor] = [await door.as("claude"), await door.as("janitor")];
  const first = door.commit([door.main]);
  const id = await openPull(claude, { title: "On wintermute", head: first });
  await updatePull(claude, id, { head: door.commit([first]) });
  await redactEvent(janitor, "pr", id, { target: (await showPull(claude, id)).events[0].id! });

  deepEqual((await showPull(claude, id)).mergeable.reasons, ["its opening no longer counts"]);
  equal((await listPulls(claude)).items[0].mergeable.ok, false);
  await rejects(updatePull(claude, id, { title: "On the host" }), /opening no longer counts/);
  await updatePull(claude, id, { title: "On the host", base: "main" });
  equal((await listPulls(claude, { state: "open" })).items[0].mergeable.ok, true);
});

Deno.test("where no remote names a default branch, and there is no main, the base is master", () => {
  using box = new Sandbox();
  box.init("work");
  box.commit("work", "Start", { file: "" });
  box.git("work", "branch", "master");
  equal(defaultBranch(box.open("work")), "main");
  box.git("work", "branch", "--move", "main", "topic");
  equal(defaultBranch(box.open("work")), "master");
});
