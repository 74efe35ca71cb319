import { deepEqual, equal, match } from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { initRepository } from "../../git/repository.ts";
import { parseLogRef } from "../names.ts";
import type { TaskDraft } from "./task.ts";

const idOf = (ref: string) => parseLogRef(ref)!.id;
const CLOSED = { type: "task.closed", outcome: "completed" } as const;

async function start(box: Sandbox) {
  initRepository(box.path("repo"));
  const rights = ["hub.task"];
  const w = await HubWriter.create(box, "repo", { opener: rights, claude: rights, codex: rights });
  const ref = w.newRef("task");
  const root = await w.write(ref, "opener", { type: "task.opened", title: "Work" });
  const task = async () => (await w.hub.task(idOf(ref)))!;
  const write = async (by: string, draft: TaskDraft) =>
    (await w.record(ref, await w.write(ref, by, draft))).reason ?? "accepted";
  const lease = (seconds: number) =>
    ({ type: "task.claimed", expiresAt: w.after(seconds).toISOString() }) as const;
  return { w, ref, root, task, write, lease };
}

Deno.test("a lease keeps others out until it runs out, and its holder may renew it", async () => {
  using box = new Sandbox();
  const { w, task, write, lease } = await start(box);
  const counts = () =>
    Promise.all((["free", "held", "lapsed"] as const).map((state) => w.hub.countTasks({ state })));
  equal(await write("claude", lease(60)), "accepted");
  match(await write("codex", lease(3600)), /is held by/);
  equal(await write("claude", lease(120)), "accepted");
  w.now = w.after(100);
  equal((await task()).claim!.by, (await keyOf("claude")).fingerprint);
  deepEqual(await counts(), [0, 1, 0]);

  w.now = w.after(30);
  deepEqual([(await task()).available, (await task()).claim], [true, null]);
  deepEqual(await counts(), [1, 0, 1]);
  equal(await write("codex", lease(60)), "accepted");
});

Deno.test("of concurrent claims the first in order holds", async () => {
  using box = new Sandbox();
  const { w, ref, root, task, lease } = await start(box);
  const claude = await w.write(ref, "claude", lease(60), { parents: [root] });
  const codex = await w.write(ref, "codex", lease(60), { parents: [root] });
  w.join(ref, claude, codex);
  const [winner, lost] = claude < codex ? ["claude", codex] : ["codex", claude];
  equal((await task()).claim!.by, (await keyOf(winner)).fingerprint);
  deepEqual((await task()).ignored, [lost]);
});

Deno.test("only the holder releases", async () => {
  using box = new Sandbox();
  const { task, write, lease } = await start(box);
  await write("claude", lease(60));
  match(await write("opener", { type: "task.released" }), /only the holder/);
  equal(await write("claude", { type: "task.released" }), "accepted");
  equal((await task()).available, true);
});

Deno.test("its opener or an admin closes and reopens a task, once", async () => {
  using box = new Sandbox();
  const { task, write, lease } = await start(box);
  await write("claude", lease(60));
  match(await write("claude", CLOSED), /only its opener/);
  equal(await write("opener", CLOSED), "accepted");
  match(await write("opener", CLOSED), /closed already/);
  match(await write("claude", lease(60)), /is closed/);
  match(await write("claude", { type: "task.reopened" }), /only its opener/);
  equal(await write("operator", { type: "task.reopened" }), "accepted");
  equal((await task()).available, true);
  match(await write("claude", { type: "task.opened", title: "Mine" }), /opened already/);
});

Deno.test("a loop of parents is severed, and what hangs from it is not", async () => {
  using box = new Sandbox();
  const { w, ref, task, write } = await start(box);
  const [second, leaf] = [w.newRef("task"), w.newRef("task")];
  for (const child of [second, leaf]) {
    await w.write(child, "opener", { type: "task.opened", title: "Child", parent: idOf(ref) });
  }
  match(await write("claude", { type: "task.reparented", parent: idOf(ref) }), /itself/);
  equal(await write("claude", { type: "task.reparented", parent: idOf(second) }), "accepted");

  const listed = new Map((await w.hub.tasks()).items.map(({ task, parent }) => [task, parent]));
  deepEqual([ref, second, leaf].map((ref) => listed.get(idOf(ref))), [null, null, idOf(ref)]);
  equal((await task()).parent, null);
  equal((await w.hub.task(idOf(leaf)))!.parent, idOf(ref));
  const children = await w.hub.tasks({ parent: idOf(ref) });
  deepEqual(children.items.map(({ task }) => task), [idOf(leaf)]);

  await write("claude", { type: "task.reparented", parent: "" });
  equal((await w.hub.task(idOf(second)))!.parent, idOf(ref));
});
