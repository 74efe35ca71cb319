import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { HubWriter } from "../../../tests/support/hub.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { stat } from "../../files.ts";
import { adoptRemote } from "../../sync/adopt.ts";
import { identityOf } from "../../sync/identity.ts";
import { disableHub } from "./enable.ts";
import { forgetHub, hubStatus } from "./status.ts";

async function served(box) {
  const remote = await Peer.found(box, "remote", "--bare");
  const task = await remote.open("task");
  box.git(".", "clone", "-q", "remote", "work");
  const repoId = identityOf(box.open("remote"));
  return { remote, task, repoId, work: new Peer(box, "work"), url: box.path("remote") };
}

Deno.test("an identity is trusted only on the user's word, and then pinned", async () => {
  using box = new Sandbox();
  const { work, repoId, url } = await served(box);
  const config = box.read("work/.git/config");
  const unasked = await box.waymark("work", ["hub", "enable"]);
  equal(unasked.code, 3);
  ok(unasked.stderr.includes(`--repo-id ${repoId}`), unasked.stderr);
  await rejects(work.sync(), /not trusted here yet/);
  await rejects(work.enable({ repoId: `SHA256:${"a".repeat(43)}` }), /not SHA256:a/);
  equal(await adoptRemote(work.replica()), false);
  deepEqual([work.refs(), box.read("work/.git/config")], [{}, config]);

  await box.ok("work", "hub", "enable", "--repo-id", repoId);
  equal(box.read("home/.config/chr33s-git/known_repos"), `${url} ${repoId} tofu\n`);
  box.git(".", "clone", "-q", "remote", "second");
  ok(await adoptRemote(new Peer(box, "second").replica()));
  deepEqual(new Peer(box, "second").refs(), work.refs());
});

Deno.test("a known identity at a new URL is pointed out, and a new one needs `forget`", async () => {
  using box = new Sandbox();
  const { work, url } = await served(box);
  await work.enable({});
  box.git(".", "clone", "-q", "--mirror", "remote", "mirror");
  await Peer.join(box, "other", box.path("mirror"));
  match(box.warnings.join(), /mirror has the identity already known at .*remote/);

  Deno.removeSync(url, { recursive: true });
  box.init("remote", "--bare");
  await HubWriter.create(box, "remote");
  await rejects(Peer.join(box, "fresh", url), { hint: /hub forget/ });
  ok(forgetHub(box.context("."), undefined, "remote").forgotten);
  await Peer.join(box, "fresh", url);
  await rejects(work.sync(), /is not the one known here/);
});

Deno.test("enabling twice changes nothing, and a plain fetch touches no record", async () => {
  using box = new Sandbox();
  const { work, remote, task } = await served(box);
  await work.enable({ sessions: true });
  const config = box.read("work/.git/config");
  ok((await work.enable({})).sessions);
  equal(box.read("work/.git/config"), config);

  await (await work.writer()).write(task, "codex", { type: "task.reparented", parent: "" });
  await (await remote.writer()).write(task, "claude", { type: "task.reparented", parent: "" });
  box.git("remote", "update-ref", "refs/meta/trust/log", "refs/meta/trust/log^");
  const before = work.refs();
  box.git("work", "fetch", "--prune", "--force");
  deepEqual(work.refs(), before);
  box.git("work", "remote", "rename", "origin", "hub");
  const [{ remote: name, unpushed }] = hubStatus(box.context("work"), box.open("work"));
  deepEqual([name, unpushed], ["hub", [task]]);
});

Deno.test("disabling removes only what enabling added, and never the last copy", async () => {
  using box = new Sandbox();
  const { work, remote, task } = await served(box);
  const [amended, config] = [await remote.open("task"), box.read("work/.git/config")];
  await work.enable({});
  const own = await work.open("task");
  await work.sync();
  await (await work.writer()).write(amended, "codex", { type: "task.reparented", parent: "" });
  deepEqual((await disableHub(work.replica())).removed, [task]);
  deepEqual(Object.keys(work.refs(["refs/hub/"])).sort(), [amended, own].sort());
  equal(Object.keys(work.refs(["refs/meta/"])).length, 2);
  equal(box.read("work/.git/config"), config);

  await work.enable({});
  Deno.removeSync(box.path("remote"), { recursive: true });
  deepEqual((await disableHub(work.replica())).removed, []);
  match(box.warnings.at(-1), /every log is kept/);
});

Deno.test("outside a repository, enabling makes a bare replica, or leaves nothing", async () => {
  using box = new Sandbox();
  const { remote, repoId, url } = await served(box);
  equal((await box.waymark(".", ["hub", "enable", "remote", "--as", "copy"])).code, 3);
  equal(stat(box.path("copy")), undefined);
  equal(
    await box.ok(".", "hub", "enable", "remote", "--as", "copy", "--yes"),
    `Syncing with ${url} (plain git)\n${repoId}\norigin: 3 fetched`,
  );
  deepEqual(new Peer(box, "copy").refs(), remote.refs());
  equal(await box.ok(".", "hub", "sync", "copy"), "origin: up to date");
});

Deno.test("in a mirror too, a plain fetch leaves the records alone", async () => {
  using box = new Sandbox();
  const { remote, task } = await served(box);
  box.git(".", "clone", "-q", "--mirror", "remote", "mirror");
  const [mirror, config] = [new Peer(box, "mirror"), box.read("mirror/config")];
  await mirror.enable({});
  await mirror.open("task");
  await (await mirror.writer()).write(task, "codex", { type: "task.reparented", parent: "" });
  await remote.redact(await remote.open("task"));
  box.git("remote", "update-ref", "refs/meta/trust/log", "refs/meta/trust/log^");
  const before = mirror.refs();
  box.git("mirror", "fetch", "--prune");
  deepEqual(mirror.refs(), before);
  await disableHub(mirror.replica());
  equal(box.read("mirror/config").split("\n").sort().join(), config.split("\n").sort().join());
});
