import { deepEqual, equal, match } from "node:assert/strict";
import { parseLogRef } from "../src/hub/names.ts";
import { writeTestKey } from "./support/keys.ts";
import { Peer } from "./support/replicas.ts";
import { Sandbox } from "./support/sandbox.ts";
import { serveInProcess } from "./support/server.ts";

const CLONES = 16;

/** A remote with these tasks, and clones of it that each have a key of their own. */
async function fleet(box, stack, over, { tasks, clones }) {
  const remote = await Peer.found(box, "project", "--bare");
  const url = over === "a hub"
    ? `${stack.use(serveInProcess(box)).url}/project`
    : box.path("project");
  const names = Array.from({ length: clones }, (_, index) => `agent-${index}`);
  const writer = await remote.writer();
  for (const name of names) await writer.grant(name, ["repo.read", "hub.task"]);
  const agents = [];
  for (const name of names) {
    const key = await writeTestKey(box.root, `${name}`);
    const run = (...args) => box.waymark(`clones/${name}`, [...args, "--key", key.path]);
    agents.push({ peer: await Peer.join(box, `clones/${name}`, url), key, run });
  }
  const refs = [];
  while (refs.length < tasks) refs.push(await remote.open("task"));
  return { remote, agents, refs };
}

for (const over of ["a hub", "a bare repository"]) {
  Deno.test(`of ${CLONES} clones that claim over ${over}, one wins and stays the winner`, async () => {
    using box = new Sandbox();
    await using stack = new AsyncDisposableStack();
    const { remote, agents, refs: [task] } = await fleet(box, stack, over, {
      tasks: 1,
      clones: CLONES,
    });
    const results = await Promise.all(
      agents.map(({ run }) => run("task", "claim", parseLogRef(task).id)),
    );
    const said = results.map(({ stderr }) => stderr).join("");
    deepEqual(results.map(({ code }) => code).sort(), [0, ...Array(CLONES - 1).fill(3)], said);

    const winner = agents[results.findIndex(({ code }) => code === 0)].key.fingerprint;
    for (const { peer } of agents) deepEqual((await peer.sync()).pushed, []);
    for (const peer of [remote, ...agents.map(({ peer }) => peer)]) {
      equal((await peer.state(task)).claim.by, winner);
    }
    equal(box.git("project", "rev-list", "--count", task), "2");
  });

  Deno.test(`\`task next\` over ${over} gives each task to one clone`, async () => {
    using box = new Sandbox();
    await using stack = new AsyncDisposableStack();
    const { agents, refs } = await fleet(box, stack, over, { tasks: 3, clones: 4 });
    const results = await Promise.all(agents.map(({ run }) => run("task", "next", "--json")));
    deepEqual(results.map(({ code }) => code).sort(), [0, 0, 0, 3]);
    const taken = results.filter(({ code }) => code === 0).map(({ stdout }) =>
      JSON.parse(stdout).task
    );
    deepEqual(taken.sort(), refs.map((ref) => parseLogRef(ref).id).sort());
  });
}

Deno.test("with the remote out of reach, a write waits for the next sync, but a claim fails", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { remote, agents: [{ peer, run }] } = await fleet(box, stack, "disk", {
    tasks: 0,
    clones: 1,
  });
  Deno.renameSync(box.path("project"), box.path("away"));
  const opened = await run("task", "open", "--title", "offline");
  equal(opened.code, 0, opened.stderr);
  match(opened.stderr, /recorded here, but not on origin/);
  const ref = `refs/hub/task/${opened.stdout.trim()}`;
  equal((await run("task", "claim", opened.stdout.trim())).code, 1);
  equal((await peer.state(ref)).claim, null);

  Deno.renameSync(box.path("away"), box.path("project"));
  deepEqual((await peer.sync()).pushed, [ref]);
  equal((await remote.state(ref)).title, "offline");
});
