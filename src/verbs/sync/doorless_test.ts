/** Sync over a remote with no door, whose owner can write whatever they like. */
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import * as fc from "fast-check";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { holdsText } from "../../../tests/support/points.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { gitHttpBackend, listen, sshAlias } from "../../../tests/support/remotes.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { eventually } from "../../../tests/support/server.ts";
import { tools } from "../../../tests/support/tools.ts";
import { listFolder, remove } from "../../files.ts";
import { POLICY_REF, TRUST_REF } from "../../hub/names.ts";
import { readRules } from "../../policy/document.ts";
import { writePolicyCommit } from "../../policy/signed.ts";
import { publish } from "../../sync/upstream.ts";

async function team(box, options = {}) {
  const url = box.init("remote", "--bare");
  const a = await Peer.found(box, "a");
  await a.enable({ remote: url, ...options });
  await a.sync();
  return { a, b: await Peer.join(box, "b", url, options), remote: new Peer(box, "remote"), url };
}

async function setRules(peer, by, rules) {
  const writer = await peer.writer();
  const from = writer.repo.refs.get(POLICY_REF);
  const signing = { trust: await writer.hub.requireTrust(), signer: (await keyOf(by)).signer };
  const issue = { parent: from, now: writer.now, signing };
  return writer.point(POLICY_REF, await writePolicyCommit(writer.repo.objects, rules, issue));
}

const kinds = ({ problems }) => problems.map(({ ref, kind }) => `${kind} ${ref}`);

Deno.test("a rewound trust log is reported, kept here, and put back", async () => {
  using box = new Sandbox();
  const { a, b, remote } = await team(box);
  const before = a.refs()[TRUST_REF];
  const revocation = await (await a.writer()).revoke("codex", "compromised");
  await a.sync();
  await b.sync();
  box.git("remote", "update-ref", TRUST_REF, before);

  deepEqual(kinds(await b.sync()), [`rewound ${TRUST_REF}`]);
  equal(b.refs()[TRUST_REF], revocation);
  equal(remote.refs()[TRUST_REF], revocation);
  deepEqual(kinds(await b.sync()), []);
});

Deno.test("what the remote's owner writes without the right changes nothing", async () => {
  using box = new Sandbox();
  const { a, b, remote } = await team(box);
  const task = await a.open("task");
  await setRules(a, "operator", { requiredApprovals: 2 });
  await a.sync();
  await b.sync();

  const owner = await remote.writer();
  await owner.grant("owner", ["repo.admin"], { by: "owner" });
  await owner.write(task, "owner", { type: "task.closed", outcome: "abandoned" });
  await setRules(remote, "owner", { requiredApprovals: 0 });
  box.init("code");
  box.commit("code", "no record", { "file.txt": "text" });
  box.git("code", "push", "-q", "../remote", "HEAD:refs/hub/task/junk", "HEAD:refs/hub/other/x");

  deepEqual(kinds(await b.sync()), [`refused ${POLICY_REF}`, "refused refs/hub/task/junk"]);
  equal((await b.state(task)).closed, null);
  equal(readRules(box.open("b")).requiredApprovals, 2);
  deepEqual(Object.keys(b.refs(["refs/hub/"])), [task]);
  ok(!await holdsText(box, "b", "no record"));
});

Deno.test("rules that changed on both sides are reported until one is given up", async () => {
  using box = new Sandbox();
  const { a, b } = await team(box);
  const theirs = await setRules(a, "operator", { requiredApprovals: 1 });
  const ours = await setRules(b, "operator", { requiredApprovals: 2 });
  await a.sync();
  deepEqual(kinds(await b.sync()), [`diverged ${POLICY_REF}`]);
  equal(b.refs()[POLICY_REF], ours);
  deepEqual(kinds(await b.sync({ takeRules: true })), []);
  equal(b.refs()[POLICY_REF], theirs);
});

Deno.test("a record that was redacted before it was pushed stays here, and stops no other", async () => {
  using box = new Sandbox();
  const { a, remote } = await team(box);
  const [leaky, sound] = [await a.open("task", "db7.internal"), await a.open("task")];
  await a.redact(leaky);

  const synced = await a.sync();
  deepEqual([synced.pushed, kinds(synced)], [[sound], [`failed ${leaky}`]]);
  match(synced.problems[0].reason, /redacted before/);
  deepEqual(Object.keys(remote.refs(["refs/hub/"])), [sound]);
});

Deno.test("each verb says why such a log cannot go, and what its hint says frees it", async () => {
  using box = new Sandbox();
  const { a, remote } = await team(box);
  const ref = await a.open("task");
  const task = ref.split("/").at(-1);
  await a.sync();
  await (await a.writer()).write(ref, "claude", { type: "task.closed", outcome: "abandoned" });
  await a.redact(ref);
  const env = { WAYMARK_KEY: (await writeTestKey(box.root, "claude")).path };

  const claimed = await box.waymark("a", ["task", "claim", task], { env });
  equal(claimed.code, 1);
  match(claimed.stderr, /redacted before origin had it.*\nhint: the log is safe here/);
  await publish(a.replica(), [ref]);
  match(box.warnings.at(-1), /but not on origin: .* redacted before .*; the log is safe here/);

  box.git("a", .../`git (.*)`/.exec(claimed.stderr)[1].split(" "));
  deepEqual(kinds(await a.sync()), []);
  equal((await box.waymark("a", ["task", "claim", task], { env })).code, 0);
  deepEqual(a.refs(), remote.refs());
});

Deno.test("a log that was given up comes back through git, with what was erased of it", async () => {
  using box = new Sandbox();
  const { a, remote } = await team(box);
  const task = await a.open("task");
  await a.sync();
  await a.redact(task);
  box.git("a", "update-ref", "-d", task);
  await using forge = listen((request) => gitHttpBackend(box, request));
  box.git("a", "remote", "set-url", "origin", `${forge.url}/remote`);

  deepEqual(kinds(await a.sync()), []);
  deepEqual(a.refs(), remote.refs());
});

Deno.test("a redacted blob that a plain remote sends again does not come back", async () => {
  using box = new Sandbox();
  const { a, b } = await team(box);
  const task = await a.open("task", "db7.internal");
  await a.sync();
  await a.redact(task);
  await a.sync();
  await b.sync();
  for (const peer of [a, b]) {
    await (await peer.writer()).write(task, "claude", { type: "task.reparented", parent: "" });
  }
  await a.sync();
  deepEqual((await b.sync()).joined, [task]);
  ok(await holdsText(box, "remote", "db7.internal"));
  for (const name of ["a", "b"]) ok(!await holdsText(box, name, "db7.internal"), name);
});

Deno.test(
  "over SSH, a log with an erased record still travels",
  { ignore: !tools.sshd },
  async () => {
    using box = new Sandbox();
    const served = await Peer.found(box, "served", "--bare");
    const leaky = await served.open("task", "db7.internal");
    await sshAlias(box, "vm");
    const url = `vm:${box.path("served")}`;
    const early = await Peer.join(box, "early", url);
    await served.redact(leaky);

    deepEqual((await early.sync()).fetched, [leaky]);
    const late = await Peer.join(box, "late", url);
    await (await late.writer()).write(leaky, "claude", { type: "task.reparented", parent: "" });
    deepEqual((await late.sync()).pushed, [leaky]);
    deepEqual(kinds(await early.sync()), []);
    for (const peer of [early, late]) {
      deepEqual(peer.refs(), served.refs());
      ok(!await holdsText(box, peer.name, "db7.internal"), peer.name);
      box.git(peer.name, "fetch");
    }
  },
);

Deno.test("with git-shell, a redaction arrives, and a log that cannot stops no other", async () => {
  using box = new Sandbox();
  const served = await Peer.found(box, "served", "--bare");
  const [leaky, sound] = [await served.open("task", "db7.internal"), await served.open("task")];
  box.env.GIT_SSH = box.write("ssh", '#!/bin/sh\nexec git shell -c "$2"\n', 0o755);
  box.env.GIT_SSH_VARIANT = "simple";
  const remote = `vm:${box.path("served")}`;
  const early = await Peer.join(box, "a", remote);
  await served.redact(leaky);
  deepEqual((await early.sync()).fetched, [leaky]);
  ok(!await holdsText(box, "a", "db7.internal"));

  box.init("b");
  const enabled = await new Peer(box, "b").enable({ remote });
  deepEqual(kinds(enabled), [`failed ${leaky}`]);
  ok(enabled.fetched.includes(sound));
  deepEqual((await Peer.join(box, "c", box.path("served"))).refs(), served.refs());
});

Deno.test("a pushurl that leads to another repository is an error, and not a sync", async () => {
  using box = new Sandbox();
  const { a, url } = await team(box);
  box.git("a", "config", "remote.origin.pushurl", `file://${url}`);
  const task = await a.open("task");
  deepEqual((await a.sync()).pushed, [task]);
  box.git("a", "config", "remote.origin.pushurl", box.init("fork", "--bare"));
  await a.open("task");
  await rejects(a.sync(), /origin pushes to .*fork, which is not what it reads/);
});

Deno.test("a changed identity stops every exchange", async () => {
  using box = new Sandbox();
  const { b, url } = await team(box);
  const before = b.refs();
  Deno.removeSync(url, { recursive: true });
  box.init("remote", "--bare");
  await HubWriter.create(box, "remote");
  await rejects(b.sync(), { kind: "refused", message: /identity .* is not the one known here/ });
  await rejects(Peer.join(box, "c", url), /is not the one known here/);
  deepEqual([b.refs(), new Peer(box, "c").refs()], [before, {}]);
});

Deno.test("replicas that write and sync in any order end equal, with nothing lost", async () => {
  const step = fc.record({ peer: fc.nat(2), task: fc.nat(1), syncs: fc.boolean() });
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6, maxLength: 12 }),
    async (steps) => {
      using box = new Sandbox();
      const { a, b, remote, url } = await team(box);
      const tasks = [await a.open("task"), await a.open("task")];
      await a.sync();
      await b.sync();
      const peers = [a, b, await Peer.join(box, "c", url)];
      const written = [];
      for (const { peer, task, syncs } of steps) {
        const draft = { type: "task.reparented", parent: "" };
        written.push([
          tasks[task],
          await (await peers[peer].writer()).write(tasks[task], "codex", draft),
        ]);
        if (syncs) deepEqual(kinds(await peers[peer].sync()), []);
      }
      for (const peer of [...peers, ...peers]) await peer.sync();
      for (const peer of peers) deepEqual(peer.refs(), remote.refs());
      const writer = await a.writer();
      for (const [ref, commit] of written) {
        equal(
          (await writer.record(ref, commit)).status,
          "accepted",
        );
      }
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 3 });
});

Deno.test("a forge's delta against a redacted blob stops neither fetch nor push", async () => {
  using box = new Sandbox();
  box.init("remote", "--bare");
  await using forge = listen((request) => gitHttpBackend(box, request));
  const a = await Peer.found(box, "a");
  await a.enable({ remote: `${forge.url}/remote`, sessions: true });
  const session = await a.open("session");
  const words = Array.from({ length: 2000 }, (_, index) => `step ${index}`).join(", ");
  const prompt = async (peer, prompt) =>
    (await peer.writer()).write(session, "claude", { type: "session.prompted", prompt });
  await prompt(a, `${words}, on db7.internal`);
  await a.sync();
  await a.redact(session);
  deepEqual((await a.sync()).pushed, [session]);

  await prompt(new Peer(box, "remote"), words);
  box.git("remote", "repack", "-adfb");
  const synced = await a.sync();
  deepEqual([synced.fetched, kinds(synced)], [[session], []]);
  ok(!await holdsText(box, "a", "db7.internal"));
});

Deno.test("a sync that has come to rest still notices a change on either side", async () => {
  using box = new Sandbox();
  const { a, remote } = await team(box);
  const files = box.path("a/.git/waymark");
  const rest = async () => {
    const isRest = ({ name }) => name.startsWith("index.rest-");
    for (const { name } of listFolder(files).filter(isRest)) remove(`${files}/${name}`);
    await eventually("rest", async () => (await a.sync(), listFolder(files).some(isRest)));
  };
  const session = await remote.open("session");
  await rest();
  deepEqual((await a.sync({ sessions: true })).fetched, [session]);
  await rest();
  const ours = await a.open("task");
  deepEqual((await a.sync()).pushed, [ours]);
  await rest();
  const theirs = await remote.open("task");
  deepEqual((await a.sync()).fetched, [theirs]);
  await rest();
  remove(`${files}/ledgers`);
  await a.sync();
  equal(listFolder(`${files}/ledgers`).length, 1);
  await rest();
  box.write(
    "home/.config/chr33s-git/known_repos",
    `${box.path("remote")} SHA256:${"a".repeat(43)}`,
  );
  await rejects(a.sync(), /is not the one known here/);
});
