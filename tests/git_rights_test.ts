/** What git's routes show, serve and take, for callers who may not have everything. */
import assert from "node:assert/strict";
import { encode } from "../src/bytes.ts";
import { readCommit, writeCommit } from "../src/git/commit.ts";
import { Quarantine } from "../src/git/objects/quarantine.ts";
import { ingestPack } from "../src/git/incoming/ingest.ts";
import { PacketReader } from "../src/git/protocol/pkt_line.ts";
import { dataBand } from "../src/git/protocol/side_band.ts";
import { readTree, writeFiles } from "../src/git/tree.ts";
import { purgeRedacted } from "../src/hub/purge.ts";
import { POLICY_REF } from "../src/hub/names.ts";
import { commandBody, gitAnswer, gitRequest, pushBody } from "./support/git_requests.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import {
  commitOf,
  deltaEntry,
  growHistory,
  made,
  noise,
  packOf,
  SOMEONE,
  treeOf,
} from "./support/packs.ts";
import { holdsText, Talker } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { credentialFor, serveInProcess, withCredential } from "./support/server.ts";

const AGENT = ["repo.read", "source.push", "hub.session", "hub.task"];
const SESSION = {
  type: "session.opened",
  agent: { kind: "claude", model: "", harness: "" },
} as never;
const task = (title: string) =>
  ({ type: "task.opened", title, description: "", refs: [], pulls: [] }) as never;

/** A public repository with code, a session and a task, and a URL for each kind of caller. */
async function publicHub() {
  const open = new AsyncDisposableStack();
  const box = open.use(new Sandbox());
  const writer = await HubWriter.create(box, box.init("hub/repo", "--bare"), { claude: AGENT });
  const { repo, hub } = writer;
  const main = await growHistory(box, "hub/repo", 3);
  const tree = writeFiles(repo.objects, { "policy.json": encode('{"version":1,"public":true}') });
  writer.point(
    POLICY_REF,
    writeCommit(repo.objects, { ...readCommit(repo.objects, main), tree, parents: [] }),
  );
  const logOf = async (ref: string, draft: never) => {
    const commit = await writer.write(ref, "claude", draft);
    const { tree } = readCommit(repo.objects, commit);
    return { ref, commit, tree, blob: readTree(repo.objects, tree)[0].id };
  };
  const session = await logOf(writer.newRef("session"), SESSION);
  const todo = await logOf(writer.newRef("task"), task("a leaked title"));

  const anyone = `${open.use(serveInProcess(box, { root: "hub" })).url}/repo`;
  const as = async (name: string, rights: string[]) =>
    withCredential(anyone, await credentialFor(hub, await keyOf(name), rights));
  const urls = {
    anyone,
    member: await as("claude", AGENT),
    blind: await as("claude", ["source.push"]),
    admin: await as("operator", ["repo.admin"]),
  };
  const dispose = () => open.disposeAsync();
  return { box, writer, main, session, todo, ...urls, [Symbol.asyncDispose]: dispose };
}

const fetchBody = (id: string, ...capabilities: string[]) =>
  commandBody("fetch", [`want ${id}`, "done"], ...capabilities);
const ask = (url: string, id: string, ...capabilities: string[]) =>
  gitAnswer(url, "git-upload-pack", fetchBody(id, ...capabilities));
const push = (url: string, name: string, to: string, pack: Uint8Array) =>
  gitAnswer(url, "git-receive-pack", pushBody([{ name, from: null, to }], pack));

Deno.test("v0 lists no log, and a v2 mirror has tasks but no session", async () => {
  await using hub = await publicHub();
  const { box, session, todo } = hub;
  const listed = await box.run(["git", "-c", "protocol.version=0", "ls-remote", hub.member]);
  assert.deepEqual(listed.stdout.match(/refs\/\S+/g), [
    "refs/heads/main",
    "refs/meta/policy",
    "refs/meta/trust/genesis",
  ]);

  await box.run(["git", "clone", "--mirror", hub.member, "mirror"]);
  const logs = () => box.git("mirror", "for-each-ref", "--format=%(refname)", "refs/hub");
  assert.equal(logs(), todo.ref);
  await box.run(["git", "fetch", hub.anyone, "refs/hub/*:refs/hub/*"], { cwd: "mirror" });
  assert.equal(logs(), todo.ref);
  const sessions = "refs/hub/session/*:refs/hub/session/*";
  assert.notEqual(
    (await box.run(["git", "fetch", hub.anyone, sessions], { cwd: "mirror" })).code,
    0,
  );
  await box.run(["git", "fetch", hub.member, sessions], { cwd: "mirror" });
  assert.equal(logs(), `${session.ref}\n${todo.ref}`);
});

Deno.test("an object is served by id only while a readable ref reaches it", async () => {
  await using hub = await publicHub();
  const { box, session, writer } = hub;
  for (const id of [session.commit, session.tree, session.blob]) {
    assert.match(await ask(hub.anyone, id), /ERR not our ref/);
    assert.match(await ask(hub.member, id), /PACK/);
  }
  // Claiming to be shallow at a hidden commit gives nothing of what lies behind it.
  const next = await writer.write(
    session.ref,
    "claude",
    { type: "session.prompted", prompt: "x", role: "user" } as never,
  );
  for (const depth of [["deepen 9", "deepen-relative"], ["deepen 2147483647"]]) {
    const deepen = [`want ${hub.main}`, `shallow ${next}`, ...depth, "done"];
    assert.doesNotMatch(
      await gitAnswer(hub.anyone, "git-upload-pack", commandBody("fetch", deepen)),
      /unshallow/,
    );
  }

  const [old, file] = box.git("hub/repo", "rev-parse", "main~", "main:src/part2/file2.txt").split(
    "\n",
  );
  for (const id of [hub.main, old, file]) assert.match(await ask(hub.anyone, id), /PACK/);
  box.git("hub/repo", "update-ref", "refs/heads/main", old);
  for (const id of [hub.main, file]) assert.match(await ask(hub.admin, id), /ERR not our ref/);
});

Deno.test("a pusher who cannot read a session cannot publish it", async () => {
  await using hub = await publicHub();
  const { session } = hub;
  const naming = treeOf(["100644 stolen", session.blob]);
  const tag = made("tag", `object ${session.commit}\ntype commit\ntag v\ntagger ${SOMEONE}\n\n`);
  const attempts = [
    [session.commit, packOf()],
    [commitOf(naming.id).id, packOf(commitOf(naming.id), naming)],
    [tag.id, packOf(tag)],
  ] as const;
  for (const [tip, pack] of attempts) {
    assert.match(await push(hub.blind, "refs/heads/leak", tip, pack), /ng \S+ its history needs/);
  }
  assert.match(await push(hub.blind, "refs/heads/fine", hub.main, packOf()), /ok \S+fine/);
});

Deno.test("a delta tells a pusher nothing of a base that they cannot read", async () => {
  await using hub = await publicHub();
  const { box, session, writer } = hub;
  const payload = { ...writer.repo.objects.read(session.blob), id: session.blob };
  const copy = made("blob", payload.bytes.subarray(1));
  const delta = deltaEntry(payload, copy);
  const guessing = (id: string) => {
    const tree = treeOf(["100644 guess", id]);
    const commit = commitOf(tree.id);
    return push(hub.blind, "refs/heads/leak", commit.id, packOf(commit, tree, delta));
  };
  const answer = await guessing(copy.id);
  assert.match(answer, /ng .* a delta on \w+, which is missing/);
  assert.equal(await guessing(made("blob", "a wrong guess").id), answer);
  assert.equal(await push(hub.blind, "refs/heads/leak", hub.main, packOf(delta, delta)), answer);

  // Stock git is told to send its bases along.
  await box.run(["git", "clone", hub.anyone, "a"]);
  const file = "src/part0/file0.txt";
  box.commit("a", "edit", { [file]: `${box.git("a", "show", `HEAD:${file}`)}\nmore` });
  const pushed = await box.run(["git", "push", hub.blind, "main"], { cwd: "a" });
  assert.equal(pushed.code, 0, pushed.stderr);
});

Deno.test("claiming to have a hidden commit changes nothing in a fetch", async () => {
  await using hub = await publicHub();
  const { session, writer: { repo } } = hub;
  // A file that is nearly the hidden one, at its path, would be sent as a delta on it.
  const alike = repo.objects.read(session.blob).bytes.subarray(1);
  const tree = writeFiles(repo.objects, { "event.json": alike });
  const tip = writeCommit(repo.objects, { ...readCommit(repo.objects, hub.main), tree });
  hub.writer.point("refs/heads/alike", tip);
  const claiming = (word: string, id: string, last: string) => {
    const args = [`want ${tip}`, `${word} ${id}`, "deepen 1", "thin-pack", last];
    return gitAnswer(hub.anyone, "git-upload-pack", commandBody("fetch", args));
  };
  for (const word of ["have", "shallow"]) {
    for (const last of ["done", "no-progress"]) {
      const absent = await claiming(word, "1".repeat(40), last);
      assert.match(absent, /PACK|NAK/);
      assert.equal(await claiming(word, session.commit, last), absent);
    }
  }
  assert.match(await claiming("have", hub.main, "no-progress"), /ACK/);
});

Deno.test("a redacted payload is never served, and its log goes only to Waymark", async () => {
  await using hub = await publicHub();
  const { box, todo, writer } = hub;
  const tip = await writer.redact(todo.ref, "operator", todo.commit);
  for (const purged of [false, true]) {
    if (purged) await purgeRedacted(writer.hub);
    assert.match(await ask(hub.admin, todo.blob, "agent=waymark/1"), /ERR not our ref/);
    assert.match(await ask(hub.admin, tip), /has a redacted record/);
    const mirrored = await box.run(["git", "clone", "--mirror", hub.member, `mirror-${purged}`]);
    assert.equal(mirrored.code, 0, mirrored.stderr);

    const answer = await gitRequest(
      hub.admin,
      "git-upload-pack",
      fetchBody(tip, "agent=waymark/1"),
    );
    const reader = new PacketReader(answer.body!);
    await reader.next();
    using quarantine = new Quarantine(box.open(box.init(`replica-${purged}`, "--bare")));
    await ingestPack(quarantine, dataBand(reader));
    await Array.fromAsync(reader.rest());
    assert.deepEqual([todo.tree, todo.blob].map((id) => quarantine.has(id)), [true, false]);
  }
  // As a branch, the holed history would break every clone.
  assert.match(
    await push(hub.admin, "refs/heads/holed", tip, packOf()),
    /ng \S+ its history needs/,
  );
});

Deno.test("stock git pushes a log again and again, though it is never shown one", async () => {
  await using hub = await publicHub();
  const { box, todo } = hub;
  await box.run(["git", "clone", "--mirror", hub.member, "copy"]);
  const writer = await HubWriter.open(box, "copy");
  const send = () => box.run(["git", "push", hub.member, "refs/hub/*:refs/hub/*"], { cwd: "copy" });
  for (let round = 0; round < 2; round++) {
    const claim = {
      type: "task.claimed",
      expiresAt: writer.after(60 + round).toISOString(),
    } as const;
    const tip = await writer.write(todo.ref, "claude", claim);
    for (const { code, stderr } of [await send(), await send()]) assert.equal(code, 0, stderr);
    assert.equal(box.git("hub/repo", "rev-parse", todo.ref), tip);
  }
  writer.point(todo.ref, todo.commit);
  assert.match((await send()).stderr, /remote rejected/);
});

Deno.test("each refused ref gets its reason and a hint, and leaves no object behind", async () => {
  await using hub = await publicHub();
  const { box } = hub;
  await box.run(["git", "clone", hub.member, "a"]);
  box.git("a", "switch", "--quiet", "--create", "good");
  box.commit("a", "good", { "good.txt": "welcome" });
  box.git("a", "switch", "--quiet", "--create", "bad", "main~");
  box.write("a/large.bin", noise(2_000_000, 1));
  box.commit("a", "bad", { "bad.txt": "unwelcome text" });
  const send = async (...args: string[]) =>
    (await box.run(["git", "push", "origin", ...args], { cwd: "a" })).stderr;

  assert.match(await send("bad:refs/hub/nothing/here"), /remote: hint: .*\[remote rejected\]/s);
  const atomic = await send("--atomic", "good", "+bad:main");
  assert.match(atomic, /bad -> main \(.*source\.force-push.*\)/);
  assert.match(atomic, /good -> good \(atomic push failed\)/);
  assert.equal(await holdsText(box, "hub/repo", "welcome"), false);

  const partly = await send("good", "+bad:main");
  assert.match(partly, /remote: error: .*refs\/heads\/main.*\n.*remote: hint: /);
  assert.match(partly, /\[new branch\] +good -> good/);
  assert.equal(await holdsText(box, "hub/repo", "unwelcome text"), false);
  box.git("hub/repo", "fsck", "--strict");
});

Deno.test("an unsound or incomplete push is refused by ref, and the rest goes in", async () => {
  await using hub = await publicHub();
  const blob = made("blob", "#!/bin/sh\n");
  const [unsafe, safe] = [".git", "a"].map((name) => treeOf([`100644 ${name}`, blob.id]));
  const [bad, good, holed] = [
    commitOf(unsafe.id),
    commitOf(safe.id),
    commitOf(safe.id, "1".repeat(40)),
  ];
  assert.match(
    await push(hub.member, "refs/heads/a", bad.id, packOf(bad, unsafe, blob)),
    /ng .*hasDotgit/,
  );

  const names = ["good", "holed", "blob", "a..b", "x".repeat(300), "good/below", "main"];
  const tips = [good.id, holed.id, blob.id, good.id, good.id, good.id, good.id];
  const updates = names.map((name, at) => ({
    name: `refs/heads/${name}`,
    from: null,
    to: tips[at],
  }));
  const body = pushBody(updates.toSpliced(5, 1), packOf(good, holed, safe, blob));
  const report = await gitAnswer(hub.member, "git-receive-pack", body);
  for (
    const line of [
      /ok \S+good\n/,
      /holed its history needs 1111/,
      /blob a branch must/,
      /a\.\.b that is not/,
      /xxx its name is too long/,
      /main stale info/,
    ]
  ) {
    assert.match(report, line);
  }
  assert.match(
    await push(hub.member, "refs/heads/good/below", good.id, packOf()),
    /ng .*cannot exist beside/,
  );
  assert.equal(hub.box.open("hub/repo").objects.has(holed.id), false);
  hub.box.git("hub/repo", "fsck", "--strict");
});

Deno.test("a Point redacted by a push leaves the hub's disk at once", async () => {
  await using hub = await publicHub();
  const { box } = hub;
  box.git("hub/repo", "update-ref", "-d", POLICY_REF);
  await box.run(["git", "clone", hub.admin, "a"]);
  const point = await new Talker(box, "a").record("the plan is called bluebird");
  await box.ok("a", "point", "push");
  assert.match(await ask(hub.member, point), /PACK/);

  await box.ok("a", "point", "redact", point, "--text", "bluebird", "--push");
  assert.equal(await holdsText(box, "hub/repo", "bluebird"), false);
  assert.match(await ask(hub.admin, point), /ERR not our ref/);
  box.git("hub/repo", "fsck", "--strict");
});

Deno.test("a symbolic ref shows and serves nothing that its target would not", async () => {
  await using hub = await publicHub();
  hub.box.git("hub/repo", "symbolic-ref", "refs/heads/alias", hub.session.ref);
  for (const version of [0, 2]) {
    const args = ["-c", `protocol.version=${version}`, "ls-remote", "--symref", hub.anyone];
    const { stdout } = await hub.box.run(["git", ...args]);
    assert.match(stdout, /refs.heads.main/);
    assert.doesNotMatch(stdout, /alias/);
  }
  assert.match(await ask(hub.anyone, hub.session.commit), /not our ref/);
});

Deno.test("a member's client is spared a listing that has not changed", async () => {
  await using hub = await publicHub();
  const list = async (url: string, prefix: string, known = "") => {
    const body = commandBody("ls-refs", [`ref-prefix ${prefix}`], "agent=waymark/0");
    const answer = await gitRequest(url, "git-upload-pack", body, { "Waymark-Mark": known });
    return { mark: answer.headers.get("Waymark-Mark"), text: await answer.text() };
  };
  let mark: string | null = null;
  // There is none while the refs are too fresh to be vouched for.
  while (!mark) ({ mark } = await list(hub.member, "refs/hub/task/"));
  assert.deepEqual(await list(hub.member, "refs/hub/task/", mark), { mark, text: "" });
  assert.match((await list(hub.member, "refs/hub/", mark)).text, /refs.hub.task/);
  assert.equal((await list(hub.anyone, "refs/hub/task/", mark)).mark, null);
  assert.equal((await list(hub.member, "refs/../../")).mark, null);

  const next = await hub.writer.write(hub.writer.newRef("task"), "claude", task("more"));
  assert.ok((await list(hub.member, "refs/hub/task/", mark)).text.includes(next));
});
