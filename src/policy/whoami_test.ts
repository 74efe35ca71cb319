import { deepEqual, equal, match } from "node:assert/strict";
import { CAST, Doorway, MAIN, member, TOPIC } from "../../tests/support/door.ts";
import { keyOf } from "../../tests/support/hub.ts";
import { ANONYMOUS } from "./caller.ts";
import { POLICY_REF } from "../hub/names.ts";
import { judge } from "./door.ts";
import { whoami } from "./whoami.ts";

const REVIEWED = { protected: [MAIN], requiredApprovals: 1, requiredChecks: ["test"] };
const OTHER = "(any other ref)";

Deno.test("whoami and the door agree on a direct push, for every caller under every rule", async () => {
  using door = await Doorway.create();
  const { hub } = door.writer;
  await door.writer.revoke("codex", "left");
  const members = ["operator", "stranger", ...Object.keys(CAST)].map((name) => member(name));
  const callers = [
    ANONYMOUS,
    ...await Promise.all(members),
    await member("operator", ["repo.read"]),
  ];
  const next = door.commit([door.main]);

  for (const rules of [{ protected: [MAIN] }, REVIEWED, { ...REVIEWED, maxTrustAgeSeconds: 60 }]) {
    door.writer.point(POLICY_REF, await door.rules({ ...rules, public: true }));
    for (const caller of callers) {
      const { branches } = await whoami(hub, caller);
      const verdicts = await judge(hub, {
        caller,
        updates: [door.move(MAIN, next), door.move(TOPIC, next)],
      });
      deepEqual(
        [branches[MAIN].push, branches[OTHER].push],
        verdicts.map(({ refusal }) => refusal ? "refused" : "allowed"),
      );
    }
  }
});

Deno.test("whoami names the nearest obstacle, and answers for the credential", async () => {
  using door = await Doorway.create({ ...REVIEWED, protected: [MAIN, "refs/heads/*"] });
  const { hub } = door.writer;
  const full = await whoami(hub, await member("claude"));
  deepEqual(full.branches[MAIN].why, [
    "requirePullRequest",
    "requiredApprovals: 1",
    "requiredChecks: [test]",
    "a direct push meets none of these; open a pull request",
  ]);
  deepEqual(full.branches[OTHER], { push: "allowed", why: [] });

  const narrow = await whoami(hub, await member("claude", ["repo.read", "hub.merge"]));
  deepEqual(narrow.capabilities, ["repo.read"]);
  deepEqual(narrow.branches[MAIN].why, ["source.push is not among this credential's capabilities"]);
});

Deno.test("of a private repository a stranger learns no rules and no usage", async () => {
  using door = await Doorway.create({ ...REVIEWED, maxUsageTokens: 10, maxTrustAgeSeconds: 60 });
  const { member: isMember, branches, budget, trust } = await whoami(door.writer.hub, ANONYMOUS);
  deepEqual([isMember, Object.keys(branches), budget, trust], [false, [OTHER], null, null]);
  match((await whoami(door.writer.hub, await member("claude"))).why!, /checkpoint/);
});

Deno.test("whoami shows what is left of the repository's budget and the member's own", async () => {
  const memberUsageTokens = { "*": 50, [(await keyOf("claude")).fingerprint]: 500 };
  using door = await Doorway.create({ maxUsageTokens: 1000, memberUsageTokens });
  const { writer } = door;
  for (const name of ["claude", "codex"]) {
    const ref = writer.newRef("session");
    await writer.write(ref, name, { type: "session.opened", agent: {} });
    await writer.write(ref, name, {
      type: "session.produced",
      usage: { inputTokens: 70, outputTokens: 30 },
    });
  }
  const [claude, codex] = [
    await whoami(writer.hub, await member("claude")),
    await whoami(writer.hub, await member("codex")),
  ];
  equal(claude.budget?.remainingTokens, 800);
  equal(claude.memberBudget?.remainingTokens, 400);
  deepEqual(codex.memberBudget, {
    maxUsageTokens: 50,
    windowSeconds: 0,
    usedTokens: 100,
    remainingTokens: 0,
  });
});
