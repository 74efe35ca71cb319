import { deepEqual, equal, rejects } from "node:assert/strict";
import { Doorway, MAIN, member } from "../../tests/support/door.ts";
import { keyOf } from "../../tests/support/hub.ts";
import { encode } from "../bytes.ts";
import type { Draft } from "../hub/kinds/kinds.ts";
import { logRef } from "../hub/names.ts";
import { newId, signRecord } from "../hub/write.ts";
import { append } from "./append.ts";
import { submitMerge } from "./pull/submit_merge.ts";
import { submitEvent } from "./submit.ts";
import { workspaceOf } from "./workspace.ts";

const TASK = { type: "task.opened", title: "Bound the retries" } as const;
const COMMENT = { type: "comment.created", body: "Why five?" } as const;

/** An event signed elsewhere, on the log's tip as it is now. */
async function signed(door: Doorway, ref: string, by: string, draft: Draft) {
  const { hub, now } = door.writer;
  const parents = [door.tip(ref) ?? []].flat();
  const placement = { ref, parents, trust: await hub.requireTrust(), now };
  return signRecord(draft, placement, [(await keyOf(by)).signer]);
}

Deno.test("writers that race for one log all get in, one after another", async () => {
  using door = await Doorway.create();
  const { id, ref } = await door.propose(door.main);
  const workspace = await door.as("reviewer");
  await Promise.all(Array.from({ length: 12 }, () => append(workspace, "pr", id, () => [COMMENT])));
  equal((await door.writer.hub.pull(id))!.threads.length, 12);
  equal(door.box.git("project", "rev-list", "--count", "--no-merges", ref), "13");
});

Deno.test("a key that is no member, or lacks the right, writes nothing at all", async () => {
  using door = await Doorway.create();
  const objects = () => door.box.git("project", "count-objects");
  const before = objects();
  for (const name of ["stranger", "ci"]) {
    const id = newId(door.writer.now);
    await rejects(append(await door.as(name), "task", id, () => [TASK]), { kind: "refused" });
    equal(door.tip(logRef("task", id)), null);
  }
  equal(objects(), before);
});

Deno.test("a signed event is taken from any carrier, once, and joined if its log has moved", async () => {
  using door = await Doorway.create();
  const server = workspaceOf(door.writer.hub);
  const { id, ref } = await door.propose(door.main);
  const [first, second] = [
    await signed(door, ref, "reviewer", COMMENT),
    await signed(door, ref, "claude", COMMENT),
  ];
  const ci = await member("ci");

  await rejects(submitEvent(server, await member("reader"), first), { kind: "refused" });
  equal((await submitEvent(server, ci, first)).commit, door.tip(ref));
  await submitEvent(server, ci, second);
  // Each copy is another commit, which may sort before the first one or after it.
  for (let copy = 0; copy < 20; copy++) {
    door.writer.now = door.writer.after(5);
    await rejects(submitEvent(server, ci, first), /duplicate/);
  }
  equal((await door.writer.hub.pull(id))!.threads.length, 2);

  const strangers = await signed(door, ref, "stranger", COMMENT);
  await rejects(submitEvent(server, await member("operator"), strangers), /not a member/);
  for (const payload of ["", "{}", "[1]"].map(encode)) {
    await rejects(submitEvent(server, ci, { ...first, payload }), { kind: "usage" });
  }
});

Deno.test("a claim that was signed before another won is refused, not joined", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("task");
  await writer.write(ref, "claude", TASK);
  const claim = { type: "task.claimed", expiresAt: writer.after(60).toISOString() } as const;
  const late = await signed(door, ref, "codex", claim);
  const winner = await writer.write(ref, "claude", claim);
  await rejects(submitEvent(workspaceOf(writer.hub), await member("codex"), late), {
    kind: "refused",
  });
  equal(door.tip(ref), winner);
});

Deno.test("a signed merge moves the base and the log together, or neither", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const server = workspaceOf(door.writer.hub);
  const head = door.commit([door.main]);
  const { id: pr, ref } = await door.ready(head);
  const mergeBy = async (by: string, mergeCommit = head) => (
    { pr, head, ...await signed(door, ref, by, { type: "pr.merged", head, mergeCommit }) }
  );
  const [merger, before] = [await member("merger"), [door.main, door.tip(ref)]];

  await rejects(submitMerge(server, merger, await mergeBy("claude")), /hub.merge/);
  await rejects(submitMerge(server, await member("claude"), await mergeBy("merger")), /hub.merge/);
  await rejects(submitMerge(server, merger, await mergeBy("merger", door.commit([head]))), {
    kind: "refused",
  });
  await rejects(
    submitMerge(server, merger, { ...await mergeBy("merger"), expected: head }),
    /has moved/,
  );
  deepEqual([door.main, door.tip(ref)], before);

  await submitMerge(server, merger, { ...await mergeBy("merger"), expected: door.main });
  deepEqual([door.main, (await door.writer.hub.pull(pr))!.state], [head, "merged"]);
});
