import { deepEqual, equal, match, rejects, throws } from "node:assert/strict";
import { Doorway, MAIN } from "../../../tests/support/door.ts";
import { keyOf } from "../../../tests/support/hub.ts";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { POLICY_REF, TRUST_REF } from "../../hub/names.ts";
import { DEFAULT_RULES, readPolicy } from "../../policy/document.ts";
import { openWorkspace, type Workspace } from "../workspace.ts";
import { createRepository } from "./create.ts";
import { checkpoint } from "./entries.ts";
import { grant } from "./grant.ts";
import { initHub } from "./init.ts";
import { listMembers, trustLog } from "./members.ts";
import { parseRules, setPolicy, showPolicy } from "./policy.ts";
import { revoke } from "./revoke.ts";
import { changeRoots } from "./roots.ts";
import { allowedSigners, formatAllowedSigner } from "./signers.ts";

async function statusOf(workspace: Workspace, name: string) {
  const { fingerprint } = await keyOf(name);
  return (await listMembers(workspace)).members.find((one) => one.fingerprint === fingerprint)
    ?.status;
}

Deno.test("a repository's name cannot leave its root, nor take over a folder in use", () => {
  using box = new Sandbox();
  for (const name of ["../out", "a/b", ".hidden", "a..b", ""]) {
    throws(() => createRepository(box.context("."), { name }), { kind: "usage" });
  }
  throws(() => createRepository(box.context("."), { name: "home" }), /not empty/);
  createRepository(box.context("."), { name: "project", root: "repos", branch: "trunk" });
  equal(box.git("repos/project", "symbolic-ref", "HEAD"), "refs/heads/trunk");
  throws(() => createRepository(box.context("repos"), { name: "project" }), /already/);
  throws(() => createRepository(box.context("repos"), { name: "project.git" }), /already/);
  createRepository(box.context("repos"), { name: "other.git" });
  throws(() => createRepository(box.context("repos"), { name: "other" }), /already/);
});

Deno.test("a quorum makes the first grant and changes the roots; one root of it cannot", async () => {
  using box = new Sandbox();
  const [one, two, three] = await Promise.all(["one", "two", "three"].map(keyOf));
  box.init("project", "--bare");
  using workspace = openWorkspace(box.context("project"), { key: one.text });
  const quorum = { cosigners: [two.text] };
  const roots = { rootKeys: [two.line, three.line], threshold: 2 };

  await rejects(initHub(workspace, { ...roots, cosigners: [one.text] }), /needs that many/);
  await rejects(initHub(workspace, { ...quorum, threshold: 3 }), /threshold/);
  const identity = await initHub(workspace, { ...roots, ...quorum });
  deepEqual([identity.roots.length, identity.admin], [3, null]);
  await rejects(initHub(workspace), /already has the identity/);

  const admin = { subject: one.line, capabilities: ["repo.admin"] };
  await rejects(grant(workspace, admin), { kind: "refused" });
  await grant(workspace, { ...admin, ...quorum });
  await rejects(changeRoots(workspace, { threshold: 1 }), /quorum/);
  const changed = await changeRoots(workspace, { rootKeys: [three.line], threshold: 1, ...quorum });
  deepEqual(changed.roots.map(({ fingerprint }) => fingerprint), [three.fingerprint]);
  equal((await trustLog(workspace)).items.length, 2);
});

Deno.test("a refused grant, revocation or checkpoint is not appended", async () => {
  using door = await Doorway.create();
  const [claude, operator] = [await door.as("claude"), await door.as("operator")];
  const subject = (await keyOf("guest")).line;
  const before = door.tip(TRUST_REF);
  await rejects(grant(claude, { subject, capabilities: ["repo.read"] }), /may not invite/);
  await rejects(grant(operator, { subject, capabilities: ["repo.raed"] }), { kind: "usage" });
  await rejects(grant(operator, { subject, capabilities: ["hub.queue"] }), { kind: "usage" });
  await rejects(revoke(claude, { subject: (await keyOf("codex")).fingerprint }), /may not revoke/);
  await rejects(revoke(operator, { subject }), /never a member/);
  await rejects(checkpoint(claude), { kind: "refused" });
  equal(door.tip(TRUST_REF), before);
});

Deno.test("a grant expires, and is renewed by the start of its fingerprint", async () => {
  using door = await Doorway.create();
  const operator = await door.as("operator");
  const guest = await keyOf("guest");
  await grant(operator, { subject: guest.line, capabilities: ["repo.read"], expiresIn: 60 });
  equal(await statusOf(operator, "guest"), "active");
  door.writer.now = door.writer.after(60);
  equal(await statusOf(operator, "guest"), "expired");
  await grant(operator, { subject: guest.fingerprint.slice(0, 15), capabilities: ["repo.read"] });
  equal(await statusOf(operator, "guest"), "active");
});

Deno.test("revoking a compromised key names whom it admitted, and they go only if asked", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  await writer.grant("host", ["member.invite"]);
  await writer.grant("guest", ["member.invite"], { by: "host" });
  await writer.grant("friend", ["member.invite"], { by: "guest" });
  const operator = await door.as("operator");
  const [host, guest, friend] = (await Promise.all(["host", "guest", "friend"].map(keyOf)))
    .map(({ fingerprint }) => fingerprint);

  const theft = { subject: host, reason: "compromised" } as const;
  deepEqual((await revoke(operator, theft)).stillAdmitted, [guest, friend]);
  equal(await statusOf(operator, "friend"), "active");
  deepEqual((await revoke(operator, { ...theft, withAdmitted: () => true })).alsoRevoked, [
    guest,
    friend,
  ]);
  equal(await statusOf(operator, "friend"), "revoked");
});

Deno.test("a revocation that would not do what it seems to says so", async () => {
  using door = await Doorway.create();
  const warnings: string[] = [];
  const operator = await door.as("operator");
  const warn = (message: string) => void warnings.push(message);
  const workspace = { ...operator, context: { ...operator.context, warn } };
  const leaked = { subject: (await keyOf("claude")).line, reason: "compromised" } as const;

  await rejects(revoke(workspace, { ...leaked, since: door.writer.after(3600) }), /still to come/);
  await revoke(workspace, { ...leaked, since: door.writer.now });
  deepEqual(warnings, []);
  await revoke(workspace, { ...leaked, subject: (await keyOf("operator")).line });
  match(warnings.join(), /still a root/);
});

Deno.test("a fresh clone of a known hub is not given a second identity", async () => {
  using door = await Doorway.create();
  const { box } = door;
  const key = (await keyOf("claude")).text;
  for (const name of ["first", "second"]) box.git(".", "clone", "--quiet", "project", name);
  equal((await box.waymark("first", ["hub", "enable", "--yes"])).code, 0);
  using workspace = openWorkspace(box.context("second"), { key });
  await rejects(initHub(workspace), /already has the identity/);
  equal((await listMembers(workspace)).repo, (await door.writer.hub.requireTrust()).repoId);
});

Deno.test("the trust log is paged", async () => {
  using door = await Doorway.create();
  const reader = await door.as("reader");
  const { items } = await trustLog(reader);
  const first = await trustLog(reader, { limit: 5 });
  const rest = await trustLog(reader, { cursor: first.nextCursor, limit: 5 });
  deepEqual([[...first.items, ...rest.items], rest.nextCursor], [items, null]);
});

Deno.test("stock git accepts the members' commits by `hub signers`, but not a compromised one's", async () => {
  using door = await Doorway.create();
  const { box, writer } = door;
  await writer.grant("claude", ["source.push"], { expiresAt: writer.after(3600) });
  await writer.revoke("codex", "compromised");
  const signers = await allowedSigners(await door.as("reader"));
  box.init("work");
  box.git("work", "config", "gpg.format", "ssh");
  box.git(
    "work",
    "config",
    "gpg.ssh.allowedSignersFile",
    box.write("signers", signers.map(formatAllowedSigner).join("\n")),
  );

  async function verdictOn(name: string, date = writer.now): Promise<string> {
    const { path } = await writeTestKey(box.root, name);
    const commit = ["git", "commit", "--allow-empty", `-S${path}`, "--message", "Work"];
    await box.run(commit, { cwd: "work", env: { GIT_COMMITTER_DATE: date.toISOString() } });
    return box.git("work", "log", "-1", "--format=%G? %GS");
  }
  equal(await verdictOn("claude"), "G claude@example.com");
  match(await verdictOn("claude", writer.after(7200)), /^[^G]/);
  match(await verdictOn("codex"), /^[^G]/);
});

Deno.test("rules are signed, keep fields of other versions, and are repaired by a reset", async () => {
  using door = await Doorway.create();
  const legislator = await door.as("legislator");
  door.writer.point(POLICY_REF, door.commit([], { "policy.json": '{"version":1,"queueDepth":3}' }));
  equal((await showPolicy(legislator)).signer, null);

  await rejects(setPolicy(await door.as("claude"), () => DEFAULT_RULES), /policy.write/);
  const set = await setPolicy(
    legislator,
    (current) => ({ ...current(), protected: ["main", MAIN] }),
  );
  deepEqual([set.rules.protected, set.signer], [[MAIN], (await keyOf("legislator")).fingerprint]);
  equal(readPolicy(door.writer.repo).document.queueDepth, 3);
  for (const pattern of ["release/*/final", "my branch"]) {
    await rejects(
      setPolicy(legislator, () => ({ ...DEFAULT_RULES, protected: [pattern] })),
      /match no ref/,
    );
  }

  door.writer.point(POLICY_REF, door.commit([], { "policy.json": "oops" }));
  await rejects(setPolicy(legislator, (current) => current()), /not valid JSON/);
  deepEqual((await setPolicy(legislator, () => DEFAULT_RULES)).rules, DEFAULT_RULES);
});

Deno.test("a file of rules reads the same as people save it, and a mistyped rule is an error", () => {
  const rules = { ...DEFAULT_RULES, protected: ["main"], requiredApprovals: 1 };
  const sources = [
    '\uFEFF{\r\n  "protected": ["main"],\r\n  "requiredApprovals": 1\r\n}',
    JSON.stringify({ version: 1, ...rules, queueDepth: 8 }),
    JSON.stringify({ rules, ref: POLICY_REF, commit: null, signer: null }),
  ];
  for (const source of sources) deepEqual(parseRules(source, "rules.json"), rules);
  throws(
    () => parseRules('{"requiredApproval":1}', "rules.json"),
    /unknown field "requiredApproval"/,
  );
  throws(
    () => parseRules('{"secrets":{"pack":[]}}', "rules.json"),
    /secrets: unknown field "pack"/,
  );
  throws(() => parseRules('{"public":"false"}', "rules.json"), /public: expected boolean/);
  throws(() => parseRules('{"rules":{},"public":true}', "rules.json"), /unknown field "public"/);
  throws(() => parseRules('{"version":2}', "rules.json"), /version/);
});
