import { deepEqual, equal } from "node:assert/strict";
import { Doorway, MAIN, member, TOPIC } from "../../../tests/support/door.ts";
import { keyOf } from "../../../tests/support/hub.ts";
import { GENESIS_REF, MEMORY_REF, POLICY_REF, TRUST_REF } from "../../hub/names.ts";
import { ANONYMOUS } from "../caller.ts";
import { precheck } from "../door.ts";

const OPEN = { kind: "anonymous", open: true } as const;
const CHECKPOINT = { type: "trust.checkpoint" } as const;

Deno.test("only a member writes: not a stranger, nobody, nor an expired or revoked key", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const push = door.move(TOPIC, door.main);
  await door.refuses("stranger", push, "member", /not a member/);
  await door.refuses(ANONYMOUS, push, "member", /no key or credential/);
  await door.refuses(OPEN, push, "member");

  await writer.revoke("codex", "left");
  await door.refuses("codex", push, "member", /revoked \(left\)/);

  await writer.grant("claude", ["source.push"], { expiresAt: writer.after(60) });
  await door.takes("claude", push);
  writer.now = writer.after(60);
  await door.refuses("claude", door.move(`${TOPIC}2`, door.main), "member", /expired/);
});

Deno.test("a credential gives what it lists, and no more than its member holds", async () => {
  using door = await Doorway.create();
  const push = door.move(TOPIC, door.main);
  await door.refuses("reader", push, "capability", /source.push is not granted/);
  await door.refuses(await member("reader", ["repo.admin"]), push, "capability", /not granted/);
  await door.refuses(await member("operator", ["repo.read"]), push, "capability", /credential/);
  await door.takes(await member("claude", ["repo.admin"]), push);
  await door.takes(await member("operator", ["source.push"]), door.move(`${TOPIC}2`, door.main));
});

Deno.test("names that Waymark keeps, or that would block them, are refused even to an admin", async () => {
  using door = await Doorway.create();
  const names = [
    "HEAD",
    "refs/hub",
    "refs/hub/queue/1",
    "refs/hub/pr/a/b",
    "refs/HUB/pr/a",
    "refs/meta",
    "refs/meta/trust/other",
    "refs/meta/policy/x",
    "refs/Heads/main",
    "refs/heads/a..b",
    "refs/heads/point-context",
    "refs/heads/point-context/v1/other",
    MEMORY_REF,
  ];
  for (const name of names) await door.refuses("operator", door.move(name, door.main), "knownName");
  for (const name of ["refs/heads/hub", "refs/notes/commits", "refs/heads/point-contexts"]) {
    await door.takes("claude", door.move(name, door.main));
  }
});

Deno.test("only an admin pushes a ref that git would take for a protected branch", async () => {
  using door = await Doorway.create({ protected: ["main", "release/*"] });
  const unreviewed = door.commit([door.main]);
  await door.takes("claude", door.move("refs/heads/release/1", door.main));
  await door.takes("claude", door.move(TOPIC, unreviewed));
  for (const name of ["tags/main", "tags/origin/main", "release/1", `replace/${door.main}`]) {
    await door.refuses("janitor", door.move(`refs/${name}`, unreviewed), "noImpostor");
    await door.takes("operator", door.move(`refs/${name}`, unreviewed));
    await door.takes("janitor", door.move(`refs/${name}`, null));
  }
  for (const name of ["tags/topic", "tags/release/1.0", "tags/main-1"]) {
    await door.takes("claude", door.move(`refs/${name}`, unreviewed));
  }
});

Deno.test("deleting costs source.delete, and a protected or hub ref is never deleted", async () => {
  using door = await Doorway.create({ protected: [MAIN, "refs/tags/v*"] });
  const { ref } = await door.propose(door.main);
  await door.takes("claude", door.move(TOPIC, door.main), door.move("refs/tags/v1", door.main));
  await door.refuses("claude", door.move(TOPIC, null), "capability", /source.delete/);
  await door.takes("janitor", door.move(TOPIC, null));
  for (const name of [MAIN, "refs/tags/v1", ref, TRUST_REF, POLICY_REF]) {
    await door.refuses("operator", door.move(name, null), "noDeletion");
  }
});

Deno.test("the genesis never moves", async () => {
  using door = await Doorway.create();
  await door.refuses("operator", door.move(GENESIS_REF, door.main), "fixedGenesis");
  await door.refuses("operator", door.move(GENESIS_REF, null), "fixedGenesis");
});

Deno.test("a stale trust log stops every write but to itself and the rules", async () => {
  using door = await Doorway.create({ maxTrustAgeSeconds: 3600 });
  const { writer } = door;
  const push = () => door.move(TOPIC, door.commit([door.tip(TOPIC) ?? door.main]));
  await door.refuses("claude", push(), "freshTrust", /there is none/);
  await door.takes(
    "legislator",
    door.move(POLICY_REF, await door.rules({ maxTrustAgeSeconds: 600 })),
  );
  await door.takes(
    "operator",
    await door.offer(TRUST_REF, () => writer.write(TRUST_REF, "operator", CHECKPOINT)),
  );

  writer.now = writer.after(590);
  await door.takes("claude", push());
  writer.now = writer.after(20);
  await door.refuses("operator", push(), "freshTrust", /10m old/);
});

Deno.test("a checkpoint from the future is not believed, and hides no other", async () => {
  using door = await Doorway.create({ maxTrustAgeSeconds: 60 });
  const { writer } = door;
  await writer.write(TRUST_REF, "operator", CHECKPOINT, { at: writer.after(310) });
  await door.refuses("claude", door.move(TOPIC, door.main), "freshTrust");
  await writer.write(TRUST_REF, "operator", CHECKPOINT, { at: writer.after(290) });
  await writer.write(TRUST_REF, "operator", CHECKPOINT, { at: writer.after(86_400) });
  await door.takes("claude", door.move(TOPIC, door.main));
});

Deno.test("a slow clock does not revive a grant that the trust log has outlived", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const local = { kind: "local", subject: (await keyOf("claude")).fingerprint } as const;
  await writer.grant("claude", ["source.push"], { expiresAt: writer.after(3600) });
  await writer.grant("guest", ["repo.read"], { at: writer.after(1800) });
  await door.takes(local, door.move(TOPIC, door.main));
  await writer.grant("guest", ["repo.read"], { at: writer.after(7200) });
  await door.refuses(local, door.move(`${TOPIC}2`, door.main), "credibleClock");
});

Deno.test("rules that will not parse refuse everything but their repair", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  writer.point(POLICY_REF, door.commit([], { "policy.json": "{ protected: main }" }));
  await door.refuses("operator", door.move(TOPIC, door.main), "readableRules", /not valid JSON/);
  const checkpoint = await door.offer(
    TRUST_REF,
    () => writer.write(TRUST_REF, "operator", CHECKPOINT),
  );
  await door.refuses("operator", checkpoint, "readableRules");

  const repair = door.move(POLICY_REF, await door.rules({}, null));
  await door.refuses("claude", repair, "policyWriter");
  await door.takes("legislator", repair);
  await door.takes("claude", door.move(TOPIC, door.main));
});

Deno.test("with no genesis only an open server takes writes, and still forces nothing kept", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  door.writer.repo.refs.update([door.move(GENESIS_REF, null), door.move(TRUST_REF, null)]);
  const next = door.move(MAIN, door.commit([door.main]));
  await door.refuses(ANONYMOUS, next, "member", /not open/);
  await door.refuses("operator", next, "member");
  await door.takes(OPEN, next);
  await door.refuses(OPEN, door.move(MAIN, door.commit([])), "noForce");
  await door.refuses(OPEN, door.move(MAIN, null), "noDeletion");
  await door.refuses(OPEN, door.move(POLICY_REF, await door.rules({}, null)), "policyWriter");
});

Deno.test("the pre-check refuses by the commands alone, with no object at hand", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const unsent = "1".repeat(40);
  const twice = door.move("refs/heads/twice", unsent);
  const updates = [door.move(TOPIC, unsent), door.move(MAIN, unsent), twice, { ...twice }];
  const verdicts = await precheck(door.writer.hub, await member("claude"), updates);
  deepEqual(verdicts.map(({ refusal }) => refusal?.rule), [
    undefined,
    "mergeRight",
    "once",
    "once",
  ]);
  equal(door.tip(TOPIC), null);
});
