/** Tasks through the command line, in a bare repository. */
import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { claimTask } from "../src/verbs/task/claim.ts";
import { openWorkspace } from "../src/verbs/workspace.ts";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { holdsText } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";

const AGENTS = ["a0", "a1", "a2", "a3", "a4", "a5"];

async function start(box: Sandbox) {
  box.init("project", "--bare");
  await HubWriter.create(
    box,
    "project",
    Object.fromEntries(AGENTS.map((name) => [name, ["hub.task"]])),
  );
  for (const name of ["operator", ...AGENTS]) await writeTestKey(box.root, name);
  const tryAs = (name: string, verb: string, ...args: string[]) =>
    box.waymark(".", ["task", verb, "project", ...args, "--key", name]);
  const as = (name: string, verb: string, ...args: string[]) =>
    box.ok(".", "task", verb, "project", ...args, "--key", name);
  const titles = async (...flags: string[]) =>
    JSON.parse(await as("a0", "list", ...flags)).map(({ title }: { title: string }) => title);
  return { as, tryAs, titles };
}

Deno.test("a task is opened, filed, claimed, renewed, released, closed and reopened", async () => {
  using box = new Sandbox();
  const { as, tryAs, titles } = await start(box);
  const release = await as("operator", "open", "--title", "Release");
  const task = await as("a0", "open", "--title", "Work");
  equal(await as("a1", "reparent", task, "--parent", release), `Filed ${task} under ${release}`);
  match((await tryAs("a1", "reparent", release, "--parent", task)).stderr, /would make a loop/);
  deepEqual(JSON.parse(await as("a0", "show", release)).children, [task]);

  equal(await as("a1", "claim", task, "--ttl", "15m"), `Claimed ${task} for 900s`);
  equal(await as("a1", "claim", "--task", task), `Claimed ${task} for 3600s`);
  deepEqual(await titles(), ["Release"]);
  equal((await tryAs("a2", "release", task)).code, 3);
  equal((await tryAs("a1", "claim", task, "--ttl", "0")).code, 2);
  equal(await as("a1", "release", task), `Released ${task}`);

  equal((await tryAs("a1", "close", task)).code, 3);
  equal(await as("a0", "close", task, "--outcome", "abandoned"), `Closed ${task} (abandoned)`);
  equal((await tryAs("a1", "next", "--parent", release)).code, 3);
  deepEqual(await titles("--all"), ["Release", "Work"]);
  equal(await as("a0", "reopen", task), `Reopened ${task}`);
  equal((await tryAs("a1", "next", "--parent", "")).code, 2);
  equal(await as("a1", "next", "--parent", release), task);
});

Deno.test("of many processes claiming at once, one exits 0 and the rest 3", async () => {
  using box = new Sandbox();
  const { as, tryAs } = await start(box);
  const task = await as("operator", "open", "--title", "Work");
  const ran = await Promise.all(AGENTS.map((name) => tryAs(name, "claim", task)));
  deepEqual(ran.map(({ code }) => code).sort(), [0, 3, 3, 3, 3, 3]);
  equal(box.git("project", "rev-list", "--count", `refs/hub/task/${task}`), "2");
});

Deno.test("a claim loses to one that its own key made after it set out", async () => {
  using box = new Sandbox();
  const { as } = await start(box);
  const task = await as("operator", "open", "--title", "Work");
  using workspace = openWorkspace(box.context("project"), { key: box.path("a0") });
  const askedAt = new Date();
  await as("a0", "claim", task);
  await rejects(claimTask(workspace, task, { askedAt }), { kind: "refused", message: /is held/ });

  // Two renewals do not race: the key held the lease before both.
  const later = new Date();
  await as("a0", "claim", task);
  await claimTask(workspace, task, { askedAt: later });
});

Deno.test("processes that share a key each get a different next task", async () => {
  using box = new Sandbox();
  const { as, tryAs } = await start(box);
  const tasks = [];
  for (const title of ["One", "Two", "Three"]) {
    tasks.push(await as("operator", "open", "--title", title));
  }
  const ran = await Promise.all(AGENTS.slice(1).map(() => tryAs("a0", "next")));
  deepEqual(ran.map(({ stdout }) => stdout.trim()).sort(), ["", "", ...tasks]);
  deepEqual(ran.map(({ code }) => code).sort(), [0, 0, 0, 3, 3]);
});

Deno.test("show gives the event id that redact takes, and the text is gone at once", async () => {
  using box = new Sandbox();
  const { as, titles } = await start(box);
  const task = await as("a0", "open", "--title", "Log in to build7");
  deepEqual(await titles(), ["Log in to build7"]);
  const [{ id }] = JSON.parse(await as("a0", "show", task)).events;
  await as("operator", "redact", task, "--target", id, "--reason", "leaked");
  equal(await holdsText(box, "project", "build7"), false);
  deepEqual(await titles(), []);
});

Deno.test("an empty --parent, as an unset variable leaves it, is not taken for none", async () => {
  using box = new Sandbox();
  const { tryAs } = await start(box);
  for (const [verb, ...args] of [["open", "--title", "Work"], ["list"], ["next"]]) {
    equal((await tryAs("a0", verb, ...args, "--parent", "")).code, 2, verb);
  }
});
