import { deepEqual, equal, match } from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { initRepository } from "../../git/repository.ts";
import { parseLogRef } from "../names.ts";
import type { PullDraft } from "./pull_events.ts";

const [ONE, TWO, THREE] = ["1", "2", "3"].map((digit) => digit.repeat(40));
const OPENED = { type: "pr.opened", title: "Change", base: "main", head: ONE } as const;
const review = (decision: "approve" | "reject" | "comment", head = ONE) =>
  ({ type: "review.submitted", head, decision }) as const;
const passed = (name: string) =>
  ({ type: "check.completed", head: ONE, name, status: "success" }) as const;

async function start(box: Sandbox) {
  initRepository(box.path("repo"));
  const w = await HubWriter.create(box, "repo", {
    claude: ["hub.create-pr", "hub.comment", "hub.approve"],
    codex: ["hub.create-pr", "hub.comment"],
    critic: ["hub.review", "hub.comment"],
    reviewer: ["hub.review", "hub.approve"],
    merger: ["hub.merge", "hub.approve"],
    ci: ["hub.check:test"],
  });
  const ref = w.newRef("pr");
  const root = await w.write(ref, "claude", OPENED);
  const pull = async () => (await w.hub.pull(parseLogRef(ref)!.id))!;
  const approvals = async () => (await pull()).approvals.length;
  const write = async (by: string, draft: PullDraft & { id?: string }) =>
    (await w.record(ref, await w.write(ref, by, draft))).reason ?? "accepted";
  return { w, ref, root, pull, approvals, write };
}

Deno.test("the head is the causally latest, and among concurrent ones the greatest id's", async () => {
  using box = new Sandbox();
  const { w, ref, root, pull, write } = await start(box);
  equal((await pull()).base, "refs/heads/main");
  const update = (head: string, id: string) => ({ type: "pr.updated", head, id }) as const;
  const heads = [
    await w.write(ref, "claude", update(TWO, "b"), { parents: [root] }),
    await w.write(ref, "claude", update(THREE, "a"), { parents: [root] }),
  ];
  w.join(ref, ...heads);
  equal((await pull()).head, TWO);
  await write("claude", update(ONE, "0"));
  equal((await pull()).head, ONE);
});

Deno.test("a review holds for one head and one base", async () => {
  using box = new Sandbox();
  const { approvals, write } = await start(box);
  await write("reviewer", review("approve"));
  equal(await approvals(), 1);
  await write("claude", { type: "pr.updated", head: TWO });
  equal(await approvals(), 0);
  await write("reviewer", review("approve", TWO));
  await write("claude", { ...OPENED, head: TWO, title: "Only the title" });
  equal(await approvals(), 1);
  await write("claude", { ...OPENED, head: TWO, base: "release" });
  equal(await approvals(), 0);
});

Deno.test("a review does not hold for a base that its signer had not seen", async () => {
  using box = new Sandbox();
  const { w, ref, root, approvals } = await start(box);
  const retarget = await w.write(ref, "claude", { ...OPENED, base: "release" });
  let approval;
  do approval = await w.write(ref, "reviewer", review("approve"), { parents: [root] }); while (
    approval < retarget
  );
  w.join(ref, retarget, approval);
  equal(await approvals(), 0);
});

Deno.test("a reviewer's latest verdict counts, and a comment is none", async () => {
  using box = new Sandbox();
  const { pull, approvals, write } = await start(box);
  match(await write("critic", review("approve")), /lacks hub.approve/);
  await write("reviewer", review("approve"));
  await write("reviewer", review("comment"));
  equal(await approvals(), 1);
  await write("reviewer", review("reject"));
  equal(await approvals(), 0);
  deepEqual((await pull()).rejections, [(await keyOf("reviewer")).fingerprint]);
});

Deno.test("whoever opened it or proposed a head cannot approve", async () => {
  using box = new Sandbox();
  const { approvals, write } = await start(box);
  match(await write("claude", review("approve")), /cannot approve/);
  equal(await write("merger", review("approve", TWO)), "accepted");
  await write("merger", { type: "pr.updated", head: TWO });
  equal(await approvals(), 0);
  match(await write("merger", review("approve", TWO)), /cannot approve/);
  await write("claude", { type: "pr.updated", head: THREE });
  match(await write("merger", review("approve", THREE)), /cannot approve/);
  await write("reviewer", review("approve", THREE));
  equal(await approvals(), 1);
});

Deno.test("changing another's pull request costs hub.merge", async () => {
  using box = new Sandbox();
  const { w, write } = await start(box);
  const changes = [
    { type: "pr.updated", head: TWO },
    { type: "pr.closed" },
    { type: "pr.reopened" },
    { ...OPENED, base: "release" },
  ] as const;
  for (const change of changes) {
    match(await write("codex", change), /lacks hub.merge/);
    equal(await write("claude", change), "accepted");
    equal(await write("merger", change), "accepted");
  }
  const other = w.newRef("pr");
  match((await w.record(other, await w.write(other, "merger", OPENED))).reason!, /hub.create-pr/);
});

Deno.test("dismissing another's review costs hub.approve", async () => {
  using box = new Sandbox();
  const { approvals, write } = await start(box);
  await write("reviewer", { ...review("approve"), id: "theirs" });
  await write("critic", { ...review("reject"), id: "own" });
  match(await write("critic", { type: "review.dismissed", review: "theirs" }), /lacks hub.approve/);
  equal(await write("critic", { type: "review.dismissed", review: "own" }), "accepted");
  equal(await approvals(), 1);
  equal(await write("merger", { type: "review.dismissed", review: "theirs" }), "accepted");
  equal(await approvals(), 0);
});

Deno.test("a thread is settled by its starter, the author or a reviewer", async () => {
  using box = new Sandbox();
  const { pull, write } = await start(box);
  await write("critic", { type: "comment.created", body: "Why?", id: "t" });
  equal(await write("codex", { type: "comment.replied", thread: "t", body: "Speed" }), "accepted");
  match(await write("codex", { type: "comment.replied", thread: "x", body: "?" }), /no thread/);
  match(await write("codex", { type: "comment.resolved", thread: "t" }), /lacks hub.review/);
  await write("claude", { type: "comment.resolved", thread: "t" });
  equal((await pull()).threads[0].resolved, true);
  await write("critic", { type: "comment.reopened", thread: "t" });
  deepEqual((await pull()).threads.map((t) => [t.resolved, t.comments.length]), [[false, 2]]);
});

Deno.test("a check counts only from a holder of its name, and a start replaces no result", async () => {
  using box = new Sandbox();
  const { pull, write } = await start(box);
  match(await write("ci", passed("lint")), /lacks hub.check:lint/);
  await write("ci", passed("test"));
  await write("ci", { type: "check.started", head: ONE, name: "test" });
  deepEqual((await pull()).headChecks.map(({ status }) => status), ["success"]);
  await write("claude", { type: "pr.updated", head: TWO });
  deepEqual((await pull()).headChecks, []);
});

Deno.test("a merge is final, and names a head that was proposed", async () => {
  using box = new Sandbox();
  const { pull, write } = await start(box);
  const merged = (head: string) => ({ type: "pr.merged", head, mergeCommit: THREE }) as const;
  match(await write("claude", merged(ONE)), /lacks hub.merge/);
  match(await write("merger", merged(TWO)), /never proposed/);
  equal(await write("merger", merged(ONE)), "accepted");
  match(await write("merger", { type: "pr.closed" }), /final/);
  match(await write("claude", { type: "pr.updated", head: TWO }), /final/);
  deepEqual([(await pull()).state, (await pull()).head], ["merged", ONE]);
});

Deno.test("an expired key's word lapses while it is open, and a merged one keeps its history", async () => {
  using box = new Sandbox();
  const { w, pull, write } = await start(box);
  for (const name of ["claude", "reviewer", "ci"]) {
    await w.grant(name, ["repo.admin"], { expiresAt: w.after(60) });
  }
  await write("claude", { type: "pr.updated", head: ONE });
  await write("reviewer", review("approve"));
  await write("ci", passed("test"));
  const counted = async () => {
    const { title, reviews, approvals, headChecks } = await pull();
    return [title, reviews.length, approvals.length, headChecks.length];
  };
  deepEqual(await counted(), ["Change", 1, 1, 1]);
  w.now = w.after(120);
  deepEqual(await counted(), ["Change", 1, 0, 0]);
  await write("merger", { type: "pr.merged", head: ONE, mergeCommit: ONE });
  deepEqual(await counted(), ["Change", 1, 1, 1]);
});

Deno.test("a redacted approval approves nothing", async () => {
  using box = new Sandbox();
  const { w, ref, approvals } = await start(box);
  await w.redact(ref, "operator", await w.write(ref, "reviewer", review("approve")));
  equal(await approvals(), 0);
});

Deno.test("a preview shows a pull request as a push would leave it, and stores nothing", async () => {
  using box = new Sandbox();
  const { w, ref, root } = await start(box);
  const updated = await w.write(ref, "claude", { type: "pr.updated", head: TWO });
  w.point(ref, root);
  const preview = w.hub.preview(w.repo.objects, new Map([[ref, updated]]));
  const { id } = parseLogRef(ref)!;
  deepEqual([(await preview.pull(id))!.head, (await w.hub.pull(id))!.head], [TWO, ONE]);
  const found = async (head: string) =>
    (await w.hub.pulls({ head, base: "main", state: "open" })).items.length;
  deepEqual([await found(ONE), await found(TWO)], [1, 0]);
});
