/** Verbs in a clone that has not seen the latest of a pull request. */
import { deepEqual, equal, match } from "node:assert/strict";
import { Doorway } from "../../../tests/support/door.ts";
import { keyOf } from "../../../tests/support/hub.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { openWorkspace } from "../workspace.ts";
import { closePull, reopenPull, updatePull } from "./propose.ts";
import { reportCheck, reviewPull } from "./review.ts";
import { settleThread } from "./threads.ts";

/** A pull request, and the operator's workspace in a clone that last saw it with its first head. */
async function lagging(door: Doorway) {
  const [first, head] = [door.commit([door.main]), door.commit([door.main])];
  const pull = await door.propose(first);
  await Peer.join(door.box, "clone", door.writer.repo.gitDir);
  await door.writer.write(pull.ref, "claude", { type: "pr.updated", head });
  const warnings: string[] = [];
  const context = { ...door.box.context("clone"), warn: (text: string) => warnings.push(text) };
  const workspace = openWorkspace(context, { key: (await keyOf("operator")).text });
  const remote = async () => (await door.writer.hub.pull(pull.id))!;
  return {
    ...pull,
    head,
    warnings,
    workspace,
    remote,
    [Symbol.dispose]: workspace[Symbol.dispose],
  };
}

Deno.test("a new title does not bring back an old head", async () => {
  using door = await Doorway.create();
  using clone = await lagging(door);
  await updatePull(clone.workspace, clone.id, { title: "Another" });
  const { title, head } = await clone.remote();
  deepEqual([title, head], ["Another", clone.head]);
});

Deno.test("closing, reopening and resolving go by what the remote has", async () => {
  using door = await Doorway.create();
  using clone = await lagging(door);
  const { id, ref, workspace, remote } = clone;
  await door.writer.write(ref, "claude", { type: "pr.closed" });
  await reopenPull(workspace, id);
  equal((await remote()).state, "open");

  await closePull(workspace, id);
  await door.writer.write(ref, "claude", { type: "pr.reopened" });
  await closePull(workspace, id);
  equal((await remote()).state, "closed");

  await door.writer.write(ref, "claude", { type: "comment.created", body: "Why?" });
  await settleThread(workspace, id, { thread: (await remote()).threads[0].id, resolved: true });
  equal((await remote()).threads[0].resolved, true);
});

Deno.test("a review is of the head that was seen, and says so if that is no longer the head", async () => {
  using door = await Doorway.create();
  using clone = await lagging(door);
  await reviewPull(clone.workspace, clone.id, { decision: "approve" });
  deepEqual((await clone.remote()).approvals, []);
  match(clone.warnings.join(), /is not this pull request's head/);
});

Deno.test("a check of the newest head counts, with no warning", async () => {
  using door = await Doorway.create();
  using clone = await lagging(door);
  const { workspace, id, head } = clone;
  await reportCheck(workspace, id, { name: "test", status: "success", head });
  deepEqual([(await clone.remote()).headChecks.length, clone.warnings], [1, []]);
});
