import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { encode } from "../../bytes.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import { SHA256 } from "../../git/hash.ts";
import { initRepository } from "../../git/repository.ts";
import { FILE_MODE, readTree, writeFiles, writeTree } from "../../git/tree.ts";
import { openHub } from "../hub.ts";
import { MAX_LOG_COMMITS } from "../limits.ts";
import { parseLogRef, TRUST_REF } from "../names.ts";
import { byHub } from "../write.ts";

const OPENED = { type: "session.opened", agent: {} } as const;
const LEGACY = { parents: undefined };
const say = (prompt: string) => ({ type: "session.prompted", prompt } as const);

async function start(box: Sandbox) {
  initRepository(box.path("repo"));
  const rights = ["hub.session"];
  const w = await HubWriter.create(box, "repo", { claude: rights, warden: ["hub.redact"] });
  const ref = w.newRef("session");
  const root = await w.write(ref, "claude", OPENED);
  const state = async () => (await w.hub.session(parseLogRef(ref)!.id))!;
  const prompts = async () => (await state()).prompts.map(({ prompt }) => prompt);
  const reason = async (written: Promise<string> | string) =>
    (await w.record(ref, await written)).reason ?? "accepted";
  async function arrival(from: string | null) {
    return await w.hub.preview(w.repo.objects, new Map()).arrival(ref, from);
  }
  return { w, ref, root, state, prompts, reason, arrival };
}

Deno.test("a record counts only in the repository, log and place that it was signed for", async () => {
  using box = new Sandbox();
  const { w, ref, root, reason, prompts } = await start(box);
  const edited = (edit: Record<string, unknown>) =>
    reason(w.write(ref, "claude", say("x"), { edit }));
  match(await edited({ repo: "SHA256:other" }), /another repository/);
  match(await edited({ session: "other" }), /another log/);
  match(await edited({ parents: [root] }), /other parents/);
  match(await reason(w.write(ref, [], say("x"))), /no valid signature/);
  match(await reason(w.write(ref, "stranger", say("x"))), /not a member/);
  match(await reason(w.write(ref, "warden", say("x"))), /lacks hub.session/);
  deepEqual(await prompts(), []);
  equal(await edited(LEGACY), "accepted");
  equal(await edited({ novel: { field: 1 }, trustHead: w.trustHead }), "accepted");
});

Deno.test("a signature does not carry over to other bytes", async () => {
  using box = new Sandbox();
  const { w, ref, reason } = await start(box);
  const { objects } = w.repo;
  const commit = readCommit(objects, await w.write(ref, "claude", say("yes")));
  const [payload, sig] = readTree(objects, commit.tree).map(({ id }) => objects.read(id).bytes);
  const forged = encode(new TextDecoder().decode(payload).replace("yes", "no"));
  const tree = writeFiles(objects, { "event.json": forged, "event.sig": sig });
  match(
    await reason(w.point(ref, writeCommit(objects, { ...commit, tree }))),
    /no valid signature/,
  );
});

Deno.test("unknown and malformed events are stepped over and reported", async () => {
  using box = new Sandbox();
  const { w, ref, state, prompts } = await start(box);
  const edits = [{ type: "session.dreamt" }, { type: "constructor" }, { version: 2 }, {
    prompt: 7,
  }];
  const bad = [];
  for (const edit of edits) bad.push(await w.write(ref, "claude", say("x"), { edit }));
  await w.write(ref, "claude", say("later"));
  deepEqual((await state()).unreadable, bad);
  deepEqual(await prompts(), ["later"]);
});

Deno.test("concurrent records are ordered by commit id, never by their dates", async () => {
  using box = new Sandbox();
  const { w, ref, root, prompts } = await start(box);
  const heads: string[] = [];
  for (const n of [0, 1, 2, 3]) {
    heads.push(await w.write(ref, "claude", say(`${n}`), { parents: [root], at: w.after(-n) }));
  }
  const join = w.join(ref, ...heads);
  equal(w.join(ref, ...heads.toReversed()), join);
  deepEqual(await prompts(), heads.toSorted().map((head) => `${heads.indexOf(head)}`));
});

Deno.test("a duplicate counts once, and the same id on other bytes is a conflict", async () => {
  using box = new Sandbox();
  const { w, ref, state, prompts, reason } = await start(box);
  const same = { edit: { ...LEGACY, id: "one" }, at: w.now };
  match(await reason(w.write(ref, "stranger", say("a"), same)), /not a member/);
  equal(await reason(w.write(ref, "claude", say("a"), same)), "accepted");
  match(await reason(w.write(ref, "claude", say("a"), same)), /duplicate/);
  deepEqual((await state()).conflicts, []);
  equal(await reason(w.write(ref, "claude", say("b"), same)), "accepted");
  deepEqual(await prompts(), ["a", "b"]);
  deepEqual((await state()).conflicts, ["one"]);
});

Deno.test("two valid roots leave a log with no author, and a void one does not", async () => {
  using box = new Sandbox();
  const { w, ref, root, state, arrival } = await start(box);
  const joined = w.join(ref, root, await w.write(ref, "stranger", OPENED, { parents: [] }));
  equal((await state()).author, (await keyOf("claude")).fingerprint);
  deepEqual((await arrival(root)).flaws, ["it has more than one root"]);
  w.join(ref, joined, await w.write(ref, "operator", OPENED, { parents: [] }));
  deepEqual([(await state()).author, (await state()).contested], [null, true]);
});

Deno.test("an ordinary revocation works forward only, and a re-grant ends it", async () => {
  using box = new Sandbox();
  const { w, ref, prompts } = await start(box);
  await w.write(ref, "claude", say("before"));
  await w.revoke("claude", "rotated");
  await w.write(ref, "claude", say("inside"));
  await w.grant("claude", ["hub.session"]);
  await w.write(ref, "claude", say("after"));
  deepEqual(await prompts(), ["before", "after"]);
});

Deno.test("a compromise voids from its stated time, or else everything", async () => {
  using box = new Sandbox();
  const { w, ref, state, prompts } = await start(box);
  await w.write(ref, "claude", say("honest"));
  const compromisedAt = w.now = w.after(60);
  await w.write(ref, "claude", say("stolen"));
  await w.grant("other", ["repo.read"]);
  await w.write(ref, "claude", say("backdated"), { at: w.after(-3600) });
  await w.revoke("claude", "compromised", { compromisedAt });
  deepEqual(await prompts(), ["honest"]);
  await w.revoke("claude", "compromised");
  equal((await state()).exists, false);
  deepEqual((await w.hub.sessions()).items, []);
});

Deno.test("history outlives its grant, which authorizes nothing dated after it", async () => {
  using box = new Sandbox();
  const { w, ref, prompts } = await start(box);
  await w.grant("claude", ["hub.session"], { expiresAt: w.after(60) });
  await w.write(ref, "claude", say("in time"));
  w.now = w.after(120);
  await w.write(ref, "claude", say("too late"));
  deepEqual(await prompts(), ["in time"]);
});

Deno.test("a lagging trust head is raised to the floor, for better and for worse", async () => {
  using box = new Sandbox();
  const { w, ref, root, reason } = await start(box);
  const trustHead = w.trustHead;
  const resume = async (name: string) =>
    ({ type: "session.resumed", principal: (await keyOf(name)).fingerprint, head: root }) as const;
  await w.grant("codex", ["hub.session"]);
  await w.revoke("claude", "left");
  match(await reason(w.write(ref, "codex", await resume("codex"), { trustHead })), /not a member/);

  await w.write(ref, "stranger", say("a refused record raises nothing"));
  equal(await reason(w.write(ref, "claude", say("x"), { trustHead })), "accepted");
  await w.write(ref, "operator", await resume("operator"));
  match(await reason(w.write(ref, "claude", say("x"), { trustHead })), /is revoked/);
  equal(await reason(w.write(ref, "codex", await resume("codex"), { trustHead })), "accepted");
});

Deno.test("a record waits for its trust head, and is judged again when that arrives", async () => {
  using box = new Sandbox();
  const { w, ref, root, prompts } = await start(box);
  const before = w.trustHead;
  const ahead = await w.grant("claude", ["hub.session"]);
  const early = await w.write(ref, "claude", say("early"));
  const foreign = await w.write(ref, "claude", say("foreign"), { trustHead: root });
  w.point(TRUST_REF, before);
  equal((await w.record(ref, early)).status, "waiting");
  equal((await w.hub.sessions()).items[0].title, "");
  w.point(TRUST_REF, ahead);
  equal((await w.hub.sessions()).items[0].title, "early");
  equal((await w.record(ref, foreign)).status, "waiting");
  deepEqual(await prompts(), ["early"]);
});

Deno.test("the door judges only what is added, by the signer's standing now", async () => {
  using box = new Sandbox();
  const { w, ref, root, arrival } = await start(box);
  const [trustHead, at] = [w.trustHead, w.now];
  async function added(options = {}) {
    await w.write(ref, "claude", say("x"), { parents: [root], trustHead, at, ...options });
    const { added: [record, ...others] } = await arrival(root);
    deepEqual(others, []);
    return record.reason ?? "accepted";
  }
  equal(await added({ at: w.after(299) }), "accepted");
  match(await added({ at: w.after(302) }), /in the future/);
  match(await added({ edit: { prompt: "x".repeat(256 * 1024) } }), /payload is over/);
  await w.grant("claude", ["repo.read"]);
  match(await added(), /lacks hub.session/);
  await w.grant("claude", ["hub.session"], { expiresAt: w.now });
  match(await added(), /expired/);
  await w.revoke("claude", "left");
  match(await added(), /is revoked/);
});

Deno.test("the shape of an arriving log is checked, whoever signed it", async () => {
  using box = new Sandbox();
  const { w, ref, root, arrival } = await start(box);
  const { objects } = w.repo;
  const next = await w.write(ref, "claude", say("x"));
  const record = readCommit(objects, next);
  async function flawOf(commit: Partial<typeof record>, from = root) {
    w.point(ref, writeCommit(objects, { ...record, ...commit }));
    return (await arrival(from)).flaws.join();
  }
  const source = writeFiles(objects, { code: encode("x") });
  const foreign = writeCommit(objects, { ...record, tree: source, parents: [] });
  const extra = { mode: FILE_MODE, name: "extra", id: objects.write("blob", encode("x")) };
  const padded = writeTree(objects, [...readTree(objects, record.tree), extra]);

  equal(await flawOf({}), "");
  match(await flawOf({ message: "sibling\n" }, next), /only grows/);
  match(await flawOf({ parents: [root, foreign] }), /parent that is not a record/);
  match(await flawOf({ tree: padded }), /holds files besides/);
  match(await flawOf({ tree: writeTree(objects, []) }), /join of fewer than two/);
  await rejects(flawOf({ tree: source }), /not a record of that log/);
});

Deno.test("a tombstone needs hub.redact and a trust head, and cannot be redacted", async () => {
  using box = new Sandbox();
  const { w, ref, reason, prompts, state } = await start(box);
  const secret = await w.write(ref, "claude", say("secret"));
  match(await reason(w.redact(ref, "claude", secret)), /lacks hub.redact/);
  match(await reason(w.redact(ref, "warden", secret, { edit: { trustHead: null } })), /trust head/);
  match(await reason(w.redact(ref, "warden", w.trustHead)), /not an earlier event/);
  deepEqual(await prompts(), ["secret"]);
  const tombstone = await w.redact(ref, "warden", secret);
  match(await reason(w.redact(ref, "warden", tombstone)), /cannot be redacted/);
  deepEqual([await prompts(), (await state()).redacted], [[], [secret]]);
});

Deno.test("a redaction is permanent, and a revoked redactor makes no new one", async () => {
  using box = new Sandbox();
  const { w, ref, prompts } = await start(box);
  const trustHead = w.trustHead;
  await w.redact(ref, "warden", await w.write(ref, "claude", say("secret")));
  await w.revoke("warden", "compromised");
  await w.redact(ref, "warden", await w.write(ref, "claude", say("kept")), { trustHead });
  deepEqual(await prompts(), ["kept"]);
});

Deno.test("a redacted payload that is replayed stays redacted", async () => {
  using box = new Sandbox();
  const { w, ref, prompts } = await start(box);
  const secret = await w.write(ref, "claude", say("secret"), { edit: LEGACY });
  const parents = [await w.redact(ref, "warden", secret)];
  w.point(ref, writeCommit(w.repo.objects, { ...readCommit(w.repo.objects, secret), parents }));
  deepEqual(await prompts(), []);
});

Deno.test("a session keeps its author when its opening is redacted", async () => {
  using box = new Sandbox();
  const { w, ref, root, prompts, state } = await start(box);
  await w.redact(ref, "warden", root);
  await w.write(ref, "claude", say("later"));
  deepEqual(await prompts(), ["later"]);
  equal((await state()).author, (await keyOf("claude")).fingerprint);
});

Deno.test("a broken or oversized log is an error to read, and is skipped in listings", async () => {
  using box = new Sandbox();
  const { w, ref, root } = await start(box);
  const [broken, long] = [w.newRef("session"), w.newRef("session")];
  const lost = await w.write(broken, "claude", OPENED);
  Deno.removeSync(w.repo.database.loose.pathOf((await w.record(broken, lost)).blob!));

  const { Quarantine } = await import("../../git/objects/quarantine.ts");
  using objects = new Quarantine(w.repo);
  const join = { tree: writeTree(objects, []), ...byHub(w.now), message: "join\n" };
  let tip = root;
  for (let n = 0; n < MAX_LOG_COMMITS; n++) tip = writeCommit(objects, { ...join, parents: [tip] });
  objects.admit();
  w.point(long, tip);

  using hub = openHub(w.repo, box.context("repo"));
  await rejects(hub.log(broken), /payload of \w+ is missing, and no tombstone/);
  await rejects(hub.log(long), /more than 4096 commits/);
  deepEqual((await hub.sessions()).items.map(({ session }) => session), [parseLogRef(ref)!.id]);
  equal(box.warnings.length, 2);
});

Deno.test("payloads qualify object ids by the repository's hash, and states give them bare", async () => {
  using box = new Sandbox();
  initRepository(box.path("repo"), { hash: SHA256 });
  const w = await HubWriter.create(box, "repo");
  const ref = w.newRef("session");
  const root = await w.write(ref, "operator", OPENED);
  await w.write(ref, "operator", { type: "session.produced", commits: [root] });
  const payload = JSON.parse(box.git("repo", "show", `${ref}:event.json`));
  deepEqual([payload.commits, payload.parents], [[`sha256:${root}`], [`sha256:${root}`]]);
  equal(payload.trustHead, `sha256:${w.trustHead}`);
  deepEqual((await w.hub.session(payload.session))!.commits, [root]);
  ok(!box.git("repo", "fsck", "--strict").includes("error"));
});
