import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { HubWriter } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { writeCommit } from "../../git/commit.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import { initRepository } from "../../git/repository.ts";
import { writeTree } from "../../git/tree.ts";
import { MAX_LOG_COMMITS } from "../limits.ts";
import { byHub } from "../write.ts";

const CLOSED = { type: "task.closed", outcome: "completed" } as const;

async function start(box: Sandbox) {
  initRepository(box.path("repo"));
  const rights = ["hub.task", "hub.session"];
  const w = await HubWriter.create(box, "repo", { claude: rights, codex: rights });
  async function objections(ref: string, from: string | null) {
    const { added } = await w.hub.preview(w.repo.objects, new Map()).arrival(ref, from);
    return added.flatMap(({ reason }) => reason ?? []);
  }
  return { w, objections };
}

Deno.test("a record that only a concurrent one voids is let in, and folds to nothing", async () => {
  using box = new Sandbox();
  const { w, objections } = await start(box);
  const ref = w.newRef("task");
  const parents = [await w.write(ref, "claude", { type: "task.opened", title: "Work" })];
  const [first, second] = [
    await w.write(ref, "claude", CLOSED, { parents }),
    await w.write(ref, "operator", CLOSED, { parents }),
  ].sort();
  const joined = w.join(ref, first, second);
  deepEqual(await objections(ref, first), []);
  equal((await w.record(ref, second)).status, "refused");

  await w.write(ref, "claude", CLOSED);
  match((await objections(ref, joined)).join(), /closed already/);
  w.join(ref, joined, await w.write(ref, "codex", CLOSED, { parents }));
  match((await objections(ref, joined)).join(), /only its opener/);
});

Deno.test("a log can be pushed after a record that others build on was redacted", async () => {
  using box = new Sandbox();
  const { w, objections } = await start(box);
  const ref = w.newRef("session");
  await w.write(ref, "claude", { type: "session.opened", agent: {} });
  const asked = await w.write(ref, "claude", {
    type: "decision.requested",
    question: "?",
    id: "d",
  });
  const answer = { type: "decision.resolved", decision: "d", chose: "yes" } as const;
  await w.write(ref, "codex", answer);
  const pushed = await w.redact(ref, "operator", asked);
  deepEqual(await objections(ref, null), []);

  await w.write(ref, "codex", answer);
  match((await objections(ref, pushed)).join(), /answers no decision/);
  await w.write(ref, "stranger", answer, { parents: [pushed] });
  match((await objections(ref, null)).join(), /not a member/);
});

Deno.test("a full log takes no more records, and still takes a tombstone", async () => {
  using box = new Sandbox();
  const { w, objections } = await start(box);
  const ref = w.newRef("task");
  const root = await w.write(ref, "claude", { type: "task.opened", title: "Work" });
  using objects = new Quarantine(w.repo);
  const join = { tree: writeTree(objects, []), ...byHub(w.now), message: "join\n" };
  let full = root;
  for (let n = 1; n < MAX_LOG_COMMITS; n++) {
    full = writeCommit(objects, { ...join, parents: [full] });
  }
  objects.admit();

  await w.write(ref, "claude", CLOSED, { parents: [full] });
  await rejects(objections(ref, full), /more than 4096 commits/);
  await w.redact(ref, "operator", root, { parents: [full] });
  deepEqual(await objections(ref, full), []);
});

Deno.test("an answer is let in if its question was redacted while it was on its way", async () => {
  using box = new Sandbox();
  const { w, objections } = await start(box);
  const ref = w.newRef("session");
  await w.write(ref, "claude", { type: "session.opened", agent: {} });
  const question = { type: "decision.requested", question: "?", id: "d" } as const;
  const asked = await w.write(ref, "claude", question);
  const tombstone = await w.redact(ref, "operator", asked);
  const answer = { type: "decision.resolved", decision: "d", chose: "yes" } as const;
  const answered = await w.write(ref, "codex", answer, { parents: [asked] });
  w.join(ref, tombstone, answered);
  deepEqual(await objections(ref, tombstone), []);
  equal((await w.record(ref, answered)).status, "refused");
});
