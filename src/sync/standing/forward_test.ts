import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { holdsText } from "../../../tests/support/points.ts";
import { freePort } from "../../../tests/support/remotes.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { eventually, serveInProcess, startServer } from "../../../tests/support/server.ts";
import { addRemote, listRemotes, removeRemote } from "../../verbs/sync/remotes.ts";
import { forwardPending } from "./forward.ts";
import { selects } from "./selection.ts";

const ALL = ["refs/"];
const REPARENT = { type: "task.reparented", parent: "" };

/** Two hubs with one identity, on both of which the key `forwarder` is an admin. */
async function twins(box) {
  const one = await Peer.found(box, "one/project", "--bare");
  await (await one.writer()).grant("forwarder", ["repo.admin"]);
  const task = await one.open("task");
  box.git(".", "clone", "-q", "--mirror", "one/project", "two/project");
  box.git("two/project", "config", "--remove-section", "remote.origin");
  const { text: privateKey } = await writeTestKey(box.root, "forwarder");
  const forward = (peer, url, options = {}) =>
    addRemote(peer.replica(), { name: "twin", url: `${url}/project`, privateKey, ...options });
  return { one, two: new Peer(box, "two/project"), task, forward };
}

function pushCode(box, to, message, ref = "main") {
  if (!box.open("one/project").refs.get("refs/heads/main")) box.init("code");
  const commit = box.commit("code", message, { "file.txt": message });
  box.git("code", "push", "-q", "--force", box.path(to), `HEAD:refs/heads/${ref}`);
  return commit;
}

Deno.test("sessions and Points go only to a remote that names them", () => {
  const refs = [
    "refs/hub/session/1",
    "refs/heads/point-context/v1/heads/master",
    "refs/heads/main",
  ];
  const sent = (...patterns) => refs.map((ref) => selects({ refs: patterns }, ref));
  deepEqual(sent("refs/*"), [false, false, true]);
  deepEqual(sent("refs/hub/*", "refs/heads/point*"), [false, false, false]);
  deepEqual(sent("refs/hub/session/*"), [true, false, false]);
  deepEqual(sent("refs/heads/point-context/*", "refs/heads/main"), [false, true, true]);
  ok(!selects({ refs: ["refs/*"] }, "refs/notes/hub/memory"));
});

Deno.test("a remote holds a key of its own and never a token", async () => {
  using box = new Sandbox();
  const replica = (await Peer.found(box, "project", "--bare")).replica();
  const add = (options) =>
    addRemote(replica, { name: "m", url: "https://example.com/p", ...options });
  await rejects(add({ url: "https://token@example.com/p" }), /holds no credential/);
  await rejects(add({ url: "http://example.com/p" }), /needs an https URL/);
  await rejects(add({ name: "../m" }), /name is up to/);
  await rejects(add({ refs: ["main"] }), /not a ref pattern/);
  const { fingerprint } = await add({});
  await rejects(add({ name: "M" }), /already a remote/);
  equal(Deno.statSync(box.path("project/waymark/remotes/m.key")).mode & 0o077, 0);
  deepEqual(removeRemote(replica, "m"), { name: "m", fingerprint });
  deepEqual([listRemotes(replica), [...Deno.readDirSync(box.path("project/waymark/remotes"))]], [
    [],
    [],
  ]);
});

Deno.test("a failed forward shows as lag and an error, and is tried again later", async () => {
  using box = new Sandbox();
  const { one, two, task, forward } = await twins(box);
  const port = freePort();
  await forward(one, `http://127.0.0.1:${port}`);
  pushCode(box, "one/project", "first");
  await one.open("session");
  const { retryAt } = await forwardPending(one.replica());
  const [failed] = listRemotes(one.replica());
  deepEqual([failed.lag, failed.syncedAt], [4, null]);
  match(failed.lastError, /could not reach twin/);

  await using server = serveInProcess(box, { root: "two", port });
  const at = (time) => ({ ...one.replica(), context: box.context(".", () => new Date(time)) });
  deepEqual(await forwardPending(at(+retryAt - 1)), { retryAt });
  equal(server.log.length, 0);
  deepEqual(await forwardPending(at(retryAt)), {});
  deepEqual(two.refs(ALL), one.refs(["refs/meta/", "refs/heads/", task]));
  const [mended] = listRemotes(one.replica());
  deepEqual([mended.lag, mended.lastError, mended.syncedAt], [0, null, retryAt.toISOString()]);
});

Deno.test("a branch that has diverged is reported, and holds up nothing else", async () => {
  using box = new Sandbox();
  const { one, two, task, forward } = await twins(box);
  await using server = serveInProcess(box, { root: "two" });
  await forward(one, server.url);
  pushCode(box, "one/project", "first");
  await forwardPending(one.replica());
  const theirs = pushCode(box, "two/project", "theirs");
  box.git("code", "reset", "-q", "--hard", "HEAD^");
  pushCode(box, "one/project", "ours");
  await forwardPending(one.replica());
  await one.redact(task);
  await forwardPending(one.replica());

  match(listRemotes(one.replica())[0].lastError, /refs\/heads\/main .* never forced/);
  deepEqual(two.refs(ALL), { ...one.refs(ALL), "refs/heads/main": theirs });
  ok(!await holdsText(box, "two/project", "a task"));
});

Deno.test("two hubs that forward to each other at once converge, and then fall silent", async () => {
  using box = new Sandbox();
  const { one, two, task, forward } = await twins(box);
  await using first = serveInProcess(box, { root: "one" });
  await using second = serveInProcess(box, { root: "two" });
  await forward(one, second.url);
  await forward(two, first.url);
  for (const [peer, key] of [[one, "claude"], [two, "codex"]]) {
    await (await peer.writer()).write(task, key, REPARENT);
    await (await peer.writer()).grant(`${key}-2`, ["repo.read"]);
    await peer.open("task");
  }
  const round = () => Promise.all([one, two].map((peer) => forwardPending(peer.replica())));
  await round();
  deepEqual(await round(), [{}, {}]);
  deepEqual(one.refs(), two.refs());
  const requests = first.log.length + second.log.length;
  await round();
  equal(first.log.length + second.log.length, requests);
});

Deno.test("`serve` forwards what was missed while it was down, and then each write", async () => {
  using box = new Sandbox();
  const { one, two, forward } = await twins(box);
  const port = freePort();
  await forward(one, `http://127.0.0.1:${port}`);
  await one.open("task");
  {
    await using origin = await startServer(box, { root: "one" });
    await eventually("a failure", () => listRemotes(one.replica())[0].lastError);
    await origin.stop("SIGKILL");
  }
  await using _mirror = serveInProcess(box, { root: "two", port });
  await using origin = await startServer(box, { root: "one" });
  const inStep = () => JSON.stringify(one.refs()) === JSON.stringify(two.refs());
  await eventually("the mirror to catch up", inStep);

  const clone = await Peer.join(box, "clone", `${origin.url}/project`);
  const task = await clone.open("task");
  await clone.sync();
  await eventually("the next task", () => two.refs()[task]);
});

Deno.test("a mirror that lags by two merges catches up through its own door, with no admin key", async () => {
  using box = new Sandbox();
  const { one, two, forward } = await twins(box);
  await using server = serveInProcess(box, { root: "two" });
  const [operator, claude] = await Promise.all(
    ["operator", "claude"].map((name) => writeTestKey(box.root, name)),
  );
  const run = (key, ...args) => box.ok("one/project", ...args, "--key", key.path);
  await forward(one, server.url);
  const base = pushCode(box, "one/project", "first");
  await (await one.writer()).grant("forwarder", ["repo.read", "source.push", "hub.merge"]);
  await forwardPending(one.replica());
  await run(operator, "hub", "policy", "set", "--protect", "main", "--approvals", "1");
  await forwardPending(one.replica());

  for (const name of ["left", "right"]) {
    box.git("code", "switch", "-q", "-c", name, base);
    box.commit("code", name, { [`${name}.txt`]: name });
    box.git("code", "push", "-q", box.path("one/project"), name);
    const pull = await run(claude, "pr", "open", "--title", name, "--head", name);
    await run(operator, "pr", "review", pull, "--decision", "approve");
    await run(operator, "pr", "merge", pull);
  }
  await forwardPending(one.replica());
  equal(listRemotes(one.replica())[0].lastError, null);
  deepEqual(two.refs(ALL), one.refs(ALL));
});
