import { equal } from "node:assert/strict";
import { Doorway, MAIN } from "../../../tests/support/door.ts";
import { keyOf } from "../../../tests/support/hub.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import { GENESIS_REF, POLICY_REF, TRUST_REF } from "../../hub/names.ts";
import { writeGenesis } from "../../hub/write.ts";
import { readRules } from "../document.ts";

const FROM_FORGE = { kind: "replica", vouched: false } as const;
const FROM_HUB = { kind: "replica", vouched: true } as const;

Deno.test("rules cost policy.write, of the one who pushes them or the one who signed", async () => {
  using door = await Doorway.create({ protected: [MAIN] });
  const rules = async (by: string | null) => door.move(POLICY_REF, await door.rules({}, by));
  await door.refuses("claude", await rules(null), "policyWriter", /policy.write/);
  await door.refuses("claude", await rules("claude"), "policyWriter");
  await door.takes("claude", await rules("legislator"));
  await door.takes("legislator", await rules(null));
});

Deno.test("new rules must parse, and their patterns compile", async () => {
  using door = await Doorway.create();
  const holding = (files: Record<string, string>) => door.move(POLICY_REF, door.commit([], files));
  await door.refuses("operator", holding({ "rules.json": "{}" }), "usableRules", /no policy.json/);
  await door.refuses("operator", holding({ "policy.json": "{" }), "usableRules", /JSON/);
  await door.refuses("operator", holding({ "policy.json": '{"version":2}' }), "usableRules");
  const negative = '{"version":1,"requiredApprovals":-1}';
  await door.refuses("operator", holding({ "policy.json": negative }), "usableRules", /Approvals/);
  const packs = [{ name: "own", rules: [{ name: "unclosed", pattern: "(" }] }];
  const broken = door.move(POLICY_REF, await door.rules({ secrets: { packs } }));
  await door.refuses("operator", broken, "usableRules", /unclosed/);

  const gitPlus = '{"version":1,"protected":["refs/heads/main"],"queueDepth":8}';
  await door.takes("operator", holding({ "policy.json": gitPlus }));
  equal(readRules(door.writer.repo).protected[0], MAIN);
});

Deno.test("from a remote with no door, only newer rules that a holder signed are taken", async () => {
  using door = await Doorway.create({});
  const { objects } = door.writer.repo;
  const lax = door.tip(POLICY_REF)!;
  await door.takes(FROM_FORGE, door.move(POLICY_REF, await door.rules({ protected: [MAIN] })));

  await door.refuses(FROM_FORGE, door.move(POLICY_REF, lax), "newerRules");
  const replayed = writeCommit(objects, {
    ...readCommit(objects, lax),
    parents: [door.tip(POLICY_REF)!],
  });
  await door.refuses(FROM_FORGE, door.move(POLICY_REF, replayed), "policyWriter");
  const backdated = door.move(POLICY_REF, await door.rules({}, "legislator"));
  await door.writer.revoke("legislator", "left");
  await door.refuses(FROM_FORGE, backdated, "policyWriter");

  const unsigned = door.move(POLICY_REF, await door.rules({}, null));
  await door.refuses(FROM_FORGE, unsigned, "policyWriter", /not signed/);
  await door.takes(FROM_HUB, unsigned);
  await door.takes({ ...FROM_FORGE, replace: true }, door.move(POLICY_REF, lax));
});

Deno.test("a new clone takes rules whose signer has since left, but not a thief's", async () => {
  using door = await Doorway.create();
  await door.writer.grant("thief", ["policy.write"]);
  const [left, stolen] = [await door.rules({}, "legislator"), await door.rules({}, "thief")];
  await door.writer.revoke("legislator", "rotated");
  await door.writer.revoke("thief", "compromised");
  await door.refuses(FROM_FORGE, door.move(POLICY_REF, stolen), "policyWriter");
  await door.takes(FROM_FORGE, door.move(POLICY_REF, left));
});

Deno.test("a genesis needs its quorum, and may bring all the rest with it", async () => {
  using door = await Doorway.create({ protected: [MAIN] });
  const { repo, now } = door.writer;
  const { ref } = await door.propose(door.main);
  const all = [ref, POLICY_REF, TRUST_REF, GENESIS_REF].map((name) => ({
    name,
    from: null,
    to: door.tip(name),
  }));
  repo.refs.update(all.map(({ name }) => door.move(name, null)));

  const roots = [await keyOf("operator"), await keyOf("second")];
  const quorum = { rootKeys: roots.map(({ line }) => line), threshold: 2 };
  const { commit } = await writeGenesis(repo.objects, quorum, [roots[0].signer], now);
  await door.refuses(FROM_FORGE, door.move(GENESIS_REF, commit), "signedByRoots", /needs 2/);
  await door.refuses(FROM_FORGE, all[0], "soundLog", /no hub identity/);
  await door.takes(FROM_FORGE, ...all);
});
