import assert from "node:assert/strict";
import { Fleet } from "../examples/fleet/fleet.ts";
import { AGENTS } from "../examples/fleet/members.ts";
import { programIn } from "../examples/fleet/program.ts";
import { NEEDS_DECISION, TASKS } from "../examples/fleet/work.ts";
import { type Hub, openHub } from "../src/hub/hub.ts";
import { MEMORY_REF } from "../src/hub/names.ts";
import { parsePublicKey } from "../src/ssh/public_key.ts";
import { Sandbox } from "./support/sandbox.ts";
import { eventually } from "./support/server.ts";
import { onPath } from "./support/tools.ts";

const PATIENCE_MS = 15 * 60_000;

/** Kills an agent that holds a lease and has published nothing for it, and gives that task. */
async function killMidLease(box: Sandbox, fleet: Fleet, hub: Hub): Promise<string | undefined> {
  async function unpublished(agent: string): Promise<string | undefined> {
    const holder = parsePublicKey(box.read(`keys/${agent}.pub`)).fingerprint;
    for (const { task, description } of (await hub.tasks({ state: "held", holder })).items) {
      if (!description.includes(NEEDS_DECISION) && await hub.countSessions({ task }) === 0) {
        return task;
      }
    }
  }
  for (const agent of AGENTS) {
    if (!await unpublished(agent)) continue;
    const found = await box.run(["pgrep", "-P", `${fleet.hub!.pid}`, "-f", `agent.ts ${agent}`]);
    if (found.code !== 0) continue;
    // It is frozen first, so that it cannot finish between the look and the kill.
    const signal = (name: string) => box.run(["kill", "-s", name, "--", `-${found.stdout.trim()}`]);
    await signal("STOP");
    const task = await unpublished(agent);
    if ((await signal(task ? "KILL" : "CONT")).code === 0 && task) return task;
  }
}

Deno.test({
  name: "the fleet closes every task once, though an agent and the server are killed",
  ignore: !onPath("pgrep") || !onPath("ssh-keygen"),
}, async () => {
  using box = new Sandbox();
  await using fleet = new Fleet(box.root, await programIn(box.path("program")));
  await fleet.start();
  using hub = openHub(box.open(fleet.repository), box.context("."));
  const [release, orphaned] = await Promise.all([
    fleet.openRelease(),
    eventually("an agent to kill", () => killMidLease(box, fleet, hub), PATIENCE_MS),
  ]);

  async function closed(count: number): Promise<boolean> {
    await new Promise((resolve) => setTimeout(resolve, 250));
    return await hub.countTasks({ state: "closed" }) >= count;
  }
  await eventually("some tasks to close", () => closed(5), PATIENCE_MS);
  await fleet.hub!.stop("SIGKILL");
  assert.ok(await fleet.remaining(release) > 0, "the server died with work in hand");
  await fleet.startHub();
  await eventually("every task to close", () => closed(TASKS.length), PATIENCE_MS);
  await eventually("the fleet to rest", () => fleet.atRest(), PATIENCE_MS);

  const tasks = (await hub.tasks({ parent: release })).items;
  assert.equal(tasks.length, 30);
  for (const { task, closed, sessions } of tasks) {
    const { records } = (await hub.logOf("task", task))!;
    const closings = records.filter(({ type }) => type === "task.closed");
    assert.deepEqual(closings.map(({ status }) => status), ["accepted"]);
    assert.deepEqual(records.filter(({ status }) => status === "refused"), [], "no lost claim");
    const pull = (await hub.pull(closed!.pulls[0]))!;
    assert.deepEqual([pull.state, pull.approvals.length], ["merged", 1]);
    assert.ok((await hub.session(sessions[0]))!.commits.includes(pull.head!));
  }
  const claims = (await hub.logOf("task", orphaned))!.records
    .filter(({ type }) => type === "task.claimed");
  assert.ok(claims.some(({ at }) => at! >= claims[0].event!.expiresAt), "its lease ran out");

  const git = (...args: string[]) => box.git(fleet.repository, ...args);
  assert.equal(git("ls-tree", "--name-only", "main").split("\n").length, 31);
  assert.match(git("show", "main:inches_to_yards.ts"), /Math\.round/, "the answer was followed");
  assert.match(git("show", MEMORY_REF), /convention: one conversion a file/);

  const refsOf = (folder: string) =>
    box.git(folder, "for-each-ref", "refs/heads", "refs/hub", "refs/meta");
  assert.equal(refsOf(fleet.replica), refsOf(fleet.repository));
  for (const folder of [fleet.repository, fleet.replica]) {
    box.git(folder, "fsck", "--strict");
    await box.ok(folder, "fsck");
  }
});
