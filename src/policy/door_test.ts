import { deepEqual, equal } from "node:assert/strict";
import { Doorway, MAIN, member, TOPIC } from "../../tests/support/door.ts";
import { encode } from "../bytes.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { logRef, TRUST_REF } from "../hub/names.ts";
import { judge } from "./door.ts";
import { owePurge } from "./purges.ts";
import type { Verdict } from "./verdict.ts";

function rulesOf(verdicts: readonly Verdict[]) {
  return verdicts.map(({ refusal }) => refusal?.rule);
}

/** Makes another writer's move land just before the door's own transaction. */
function interpose(door: Doorway, rival: RefUpdate): void {
  const { refs } = door.writer.repo;
  const update = refs.update.bind(refs);
  refs.update = (updates) => {
    refs.update = update;
    update([rival]);
    update(updates);
  };
}

Deno.test("among hundreds of logs, the one that has moved is stale, and the rest pass", async () => {
  using door = await Doorway.create();
  const ref = door.writer.newRef("task");
  const to = await door.writer.write(ref, "claude", { type: "task.opened", title: "Work" });
  const others = Array.from({ length: 300 }, (_, n) => logRef("task", `copy-${n}`));
  const updates = [ref, ...others].map((name) => ({ name, from: null, to }));
  const verdicts = await door.pass({ kind: "replica", vouched: true }, updates);
  deepEqual(rulesOf(verdicts), ["stale", ...others.map(() => undefined)]);
  equal(door.tip(others[299]), to);
});

Deno.test("an atomic batch moves nothing if one ref is refused, and gives each its reason", async () => {
  using door = await Doorway.create({ protected: [MAIN] });
  const updates = [
    door.move(TOPIC, door.main),
    door.move(MAIN, door.commit([])),
    door.move("refs/hub/x", door.main),
  ];
  deepEqual(rulesOf(await door.pass("claude", updates, { atomic: true })), [
    "atomic",
    "noForce",
    "knownName",
  ]);
  equal(door.tip(TOPIC), null);
  deepEqual(rulesOf(await door.pass("claude", updates)), [undefined, "noForce", "knownName"]);
  equal(door.tip(TOPIC), door.main);
});

Deno.test("only the objects of what is accepted get in", async () => {
  using door = await Doorway.create({ protected: ["refs/tags/kept"] });
  const { repo } = door.writer;
  door.writer.point("refs/tags/kept", door.main);
  using quarantine = new Quarantine(repo);
  const blobs = ["accepted", "refused", "smuggled"].map((text) =>
    quarantine.write("blob", encode(text))
  );
  const updates = [door.move("refs/tags/new", blobs[0]), door.move("refs/tags/kept", blobs[1])];

  await judge(door.writer.hub, { caller: await member("claude"), updates, quarantine });
  await door.pass("claude", updates, { quarantine, atomic: true });
  deepEqual(blobs.map((id) => repo.objects.has(id)), [false, false, false]);
  await door.pass("claude", updates, { quarantine });
  deepEqual(blobs.map((id) => repo.objects.has(id)), [true, false, false]);
});

Deno.test("of many pushes from one old value, one wins and the rest are stale", async () => {
  using door = await Doorway.create();
  const pushes = Array.from({ length: 16 }, () => door.move(MAIN, door.commit([door.main])));
  const verdicts = (await Promise.all(pushes.map((push) => door.pass("claude", [push])))).flat();
  const winners = verdicts.filter(({ refusal }) => !refusal);
  deepEqual(winners.map(({ update }) => update.to), [door.main]);
  equal(rulesOf(verdicts).filter((rule) => rule === "stale").length, 15);
});

Deno.test("a ref that loses its race does not hold back the rest of its push", async () => {
  using door = await Doorway.create();
  const updates = [door.move(MAIN, door.commit([door.main])), door.move(TOPIC, door.main)];
  interpose(door, door.move(MAIN, door.commit([door.main])));
  deepEqual(rulesOf(await door.pass("claude", updates)), ["stale", undefined]);
  equal(door.tip(TOPIC), updates[1].to);
});

Deno.test("a pull request that changes while its merge is judged is judged again", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const head = door.commit([door.main]);
  const { ref } = await door.ready(head);
  interpose(
    door,
    await door.offer(ref, () => door.writer.write(ref, "claude", { type: "pr.closed" })),
  );
  await door.refuses("merger", door.move(MAIN, head), "pullRequest");
});

Deno.test("a revocation that lands while a push is judged stops that push", async () => {
  using door = await Doorway.create();
  const { refs, objects } = door.writer.repo;
  const revocation = await door.offer(TRUST_REF, () => door.writer.revoke("claude", "left"));
  const header = objects.header.bind(objects);
  objects.header = (id) => {
    objects.header = header;
    refs.update([revocation]);
    return header(id);
  };
  await door.refuses("claude", door.move(TOPIC, door.main), "member", /revoked/);
});

Deno.test("one broken log is refused alone", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  door.writer.point(door.writer.newRef("pr"), door.main);
  const head = door.commit([door.main]);
  await door.ready(head);
  const broken = door.move(door.writer.newRef("pr"), door.main);
  deepEqual(rulesOf(await door.pass("merger", [broken, door.move(MAIN, head)])), [
    "soundLog",
    undefined,
  ]);
});

Deno.test("a purge that a dead process owed is done by the next writer", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const { ref } = await door.propose(door.main);
  const comment = await writer.write(ref, "claude", { type: "comment.created", body: "Oops" });
  const blob = (await writer.record(ref, comment)).blob!;
  const otherWrite = async () => {
    const task = writer.newRef("task");
    const opening = () => writer.write(task, "claude", { type: "task.opened", title: "Next" });
    await door.takes("claude", await door.offer(task, opening));
  };

  {
    using _living = owePurge(writer.hub, [ref]);
    await otherWrite();
    await writer.redact(ref, "janitor", comment);
  }
  equal(writer.repo.objects.has(blob), true);
  await otherWrite();
  equal(writer.repo.objects.has(blob), false);
});
