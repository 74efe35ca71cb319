import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import { initRepository } from "../../git/repository.ts";
import { GENESIS_REF, TRUST_REF } from "../names.ts";
import { writeGenesis } from "../write.ts";
import { readGenesis } from "./genesis.ts";
import { standingOf } from "./trust.ts";

const QUORUM = { roots: ["a", "b", "c"], threshold: 2 };

function start(box: Sandbox, members = {}, roots?: typeof QUORUM) {
  initRepository(box.path("repo"));
  return HubWriter.create(box, "repo", members, roots);
}

async function standing(w: HubWriter, name: string) {
  return standingOf(await w.hub.requireTrust(), (await keyOf(name)).fingerprint, w.now);
}

async function reasonFor(w: HubWriter, written: Promise<string>) {
  return (await w.record(TRUST_REF, await written)).reason;
}

async function memberOf(w: HubWriter, name: string) {
  return (await w.hub.requireTrust()).members.get((await keyOf(name)).fingerprint)!;
}

Deno.test("a genesis needs the signatures of a quorum of its own roots", async () => {
  using box = new Sandbox();
  const { objects } = initRepository(box.path("repo"));
  const [a, b, stranger] = await Promise.all(["a", "b", "stranger"].map(keyOf));
  const roots = { rootKeys: [a.line, b.line], threshold: 2 };
  const signedBy = (...keys: typeof a[]) =>
    writeGenesis(objects, roots, keys.map(({ signer }) => signer), new Date());

  const made = await signedBy(a, b);
  equal((await readGenesis(objects, made.commit)).repoId, made.repoId);
  for (const keys of [[a], [a, a], [a, stranger]]) {
    await rejects(readGenesis(objects, (await signedBy(...keys)).commit), /1 of its roots signed/);
  }
  await rejects(writeGenesis(objects, { ...roots, threshold: 3 }, [], new Date()), /threshold/);
  const twice = { rootKeys: [a.line, a.line], threshold: 1 };
  await rejects(writeGenesis(objects, twice, [], new Date()), /listed twice/);
});

Deno.test("being a root gives no membership, and only a quorum speaks for the roots", async () => {
  using box = new Sandbox();
  const w = await start(box, {}, QUORUM);
  equal((await standing(w, "a")).member, false);
  match((await reasonFor(w, w.grant("x", ["repo.read"], { by: "a" })))!, /may not invite/);
  equal(await reasonFor(w, w.grant("x", ["repo.read"], { by: ["a", "c"] })), null);
});

Deno.test("changing the roots takes the present quorum, which an admin is not", async () => {
  using box = new Sandbox();
  const w = await start(box, {}, QUORUM);
  const rootKeys = [(await keyOf("d")).line];
  const change = (by: string[]) =>
    reasonFor(w, w.write(TRUST_REF, by, { type: "trust.root-change", rootKeys, threshold: 1 }));
  match((await change(["operator", "a", "d"]))!, /needs the root quorum/);
  equal(await change(["a", "b"]), null);
  match((await change(["a", "b"]))!, /needs the root quorum/);
  equal(await reasonFor(w, w.grant("x", ["repo.read"], { by: "d" })), null);
});

Deno.test("a grant needs member.invite, and gives nothing that its issuer lacks", async () => {
  using box = new Sandbox();
  const w = await start(box, { lead: ["member.invite", "hub.check:*"], ci: ["hub.check:test"] });
  const grant = (by: string, rights: string[]) => reasonFor(w, w.grant("x", rights, { by }));
  match((await grant("ci", ["hub.check:test"]))!, /may not invite/);
  match((await grant("lead", ["source.push"]))!, /cannot grant source.push/);
  equal((await standing(w, "x")).member, false);
  equal(await grant("lead", ["hub.check:lint"]), null);
  deepEqual((await memberOf(w, "x")).grants[0].grantedBy, [(await keyOf("lead")).fingerprint]);
});

Deno.test("the latest grant replaces earlier ones", async () => {
  using box = new Sandbox();
  const w = await start(box, { claude: ["source.push"] });
  await w.grant("claude", ["repo.read"]);
  deepEqual((await standing(w, "claude")).capabilities, ["repo.read"]);
});

Deno.test("an unknown capability voids a grant, and a retired one does not", async () => {
  using box = new Sandbox();
  const w = await start(box);
  match((await reasonFor(w, w.grant("x", ["repo.read", "repo.raed"])))!, /unknown capability/);
  equal(await reasonFor(w, w.grant("x", ["repo.read", "hub.queue", "social.write"])), null);
  const edit = { subject: (await keyOf("y")).fingerprint };
  match((await reasonFor(w, w.grant("x", ["repo.read"], { edit })))!, /not its public key/);
});

Deno.test("an issuer's grant must be unexpired at the entry's date", async () => {
  using box = new Sandbox();
  const w = await start(box);
  await w.grant("lead", ["member.invite", "repo.read"], { expiresAt: w.after(60) });
  await w.grant("early", ["repo.read"], { by: "lead" });
  w.now = w.after(120);
  await w.grant("late", ["repo.read"], { by: "lead" });
  match((await standing(w, "lead")).why!, /expired/);
  equal((await standing(w, "early")).member, true);
  equal((await standing(w, "late")).member, false);
});

Deno.test("revoking and re-admitting both need member.revoke", async () => {
  using box = new Sandbox();
  const inviter = ["member.invite", "repo.read"];
  const w = await start(box, { inviter, warden: [...inviter, "member.revoke"], x: ["repo.read"] });
  match((await reasonFor(w, w.revoke("x", "left", { by: "inviter" })))!, /may not revoke/);
  equal(await reasonFor(w, w.revoke("x", "left", { by: "warden" })), null);
  match((await reasonFor(w, w.grant("x", ["repo.read"], { by: "inviter" })))!, /re-admit/);
  equal(await reasonFor(w, w.grant("x", ["repo.read"], { by: "warden" })), null);
});

Deno.test("every window is kept, with its first start, strongest reason and first end", async () => {
  using box = new Sandbox();
  const w = await start(box, { x: ["repo.read"] });
  const first = await w.revoke("x", "left");
  await w.revoke("x", "compromised");
  await w.revoke("x", "rotated");
  const back = await w.grant("x", ["repo.read"]);
  await w.grant("x", ["repo.read"]);
  const second = await w.revoke("x", "superseded");
  const windows = (await memberOf(w, "x")).revocations;
  deepEqual(windows.map(({ commits, reason, closedBy }) => [commits[0], reason, closedBy]), [
    [first, "compromised", back],
    [second, "superseded", null],
  ]);
});

Deno.test("a checkpoint counts from an admin or the roots, and from nobody else", async () => {
  using box = new Sandbox();
  const w = await start(box, { lead: ["member.invite", "member.revoke"] }, QUORUM);
  for (const by of [["lead"], ["operator"], ["a", "b"]]) {
    await w.write(TRUST_REF, by, { type: "trust.checkpoint", frontier: [w.trustHead] });
  }
  equal((await w.hub.requireTrust()).checkpoints.length, 2);
});

Deno.test("an old grant cannot be replayed to undo a revocation", async () => {
  using box = new Sandbox();
  const w = await start(box);
  for (const [name, edit] of [["new", {}], ["legacy", { parents: undefined }]] as const) {
    const granted = readCommit(w.repo.objects, await w.grant(name, ["repo.read"], { edit }));
    const parents = [await w.revoke(name, "left")];
    const replay = w.point(TRUST_REF, writeCommit(w.repo.objects, { ...granted, parents }));
    match((await w.record(TRUST_REF, replay)).reason!, /other parents|duplicate/);
    equal((await standing(w, name)).member, false);
  }
});

Deno.test("a compromised admin gains nothing by forking from before the revocation", async () => {
  using box = new Sandbox();
  const w = await start(box, { thief: ["repo.admin"] });
  const fork = w.trustHead;
  const revocation = await w.revoke("thief", "compromised");
  let forged;
  do forged = await w.grant("friend", ["repo.admin"], { by: "thief", parents: [fork] }); while (
    forged > revocation
  );
  w.join(TRUST_REF, revocation, forged);
  equal((await standing(w, "friend")).member, false);
});

Deno.test("members that a compromised key admitted beforehand stay until revoked", async () => {
  using box = new Sandbox();
  const w = await start(box, { lead: ["repo.admin"] });
  await w.grant("x", ["repo.read"], { by: "lead" });
  await w.revoke("lead", "compromised");
  equal((await standing(w, "x")).member, true);
});

Deno.test("the door takes no entry from a key that is revoked or expired now", async () => {
  using box = new Sandbox();
  const w = await start(box, { gone: ["repo.admin"], inviter: ["member.invite", "repo.read"] });
  await w.grant("lapsed", ["repo.admin"], { expiresAt: w.after(60) });
  const [fork, then] = [w.trustHead, w.now];
  const from = await w.revoke("gone", "left");
  w.now = w.after(120);

  async function arrives(write: () => Promise<string>) {
    const tip = await write();
    w.point(TRUST_REF, from);
    const preview = w.hub.preview(w.repo.objects, new Map([[TRUST_REF, tip]]));
    const { added, flaws } = await preview.arrival(TRUST_REF, from);
    deepEqual(flaws, []);
    return added[0].reason;
  }
  equal(await arrives(() => w.grant("x", ["repo.read"], { by: "inviter" })), null);
  match((await arrives(() => w.grant("x", ["repo.read"], { by: "lapsed", at: then })))!, /invite/);
  match((await arrives(() => w.grant("lapsed", ["repo.read"], { by: "inviter" })))!, /take away/);
  const forked = await arrives(async () => {
    let forged;
    do forged = await w.grant("x", ["repo.read"], { by: "gone", parents: [fork] }); while (
      forged > from
    );
    return w.join(TRUST_REF, from, forged);
  });
  match(forked!, /may not invite/);
});

Deno.test("a trust log that cannot be read is an error, never an empty one", async () => {
  using box = new Sandbox();
  const w = await start(box, { x: ["repo.read"] });
  const { blob } = await w.record(TRUST_REF, await w.revoke("x", "left"));
  Deno.removeSync(w.repo.database.loose.pathOf(blob!));
  Deno.removeSync(box.path("repo/waymark"), { recursive: true });
  await rejects(HubWriter.open(box, "repo"), /payload of \w+ is missing/);
  w.repo.refs.update([{ name: GENESIS_REF, from: w.repo.refs.get(GENESIS_REF), to: null }]);
  equal(await w.hub.trust(), null);
});
