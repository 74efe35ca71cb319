import { deepEqual } from "node:assert/strict";
import { Doorway, MAIN, member } from "../../tests/support/door.ts";
import { GENESIS_REF, MEMORY_REF, POLICY_REF, TRUST_REF } from "../hub/names.ts";
import { headRef } from "../point/refs.ts";
import { ANONYMOUS, type Caller } from "./caller.ts";
import { readAccess } from "./read.ts";

const SHARED = [MAIN, TRUST_REF, "refs/hub/pr/1", "refs/hub/task/1"];
const ALL = [...SHARED, "refs/hub/session/1", MEMORY_REF, headRef("master")];

async function readable(door: Doorway, caller: Caller) {
  const { repo, sessions, ref } = await readAccess(door.writer.hub, caller);
  return [repo, sessions, ALL.filter(ref)];
}

Deno.test("a repository is private by default, and its conversations always are", async () => {
  using door = await Doorway.create();
  const outsiders = [ANONYMOUS, await member("stranger"), await member("claude", ["source.push"])];
  for (const caller of outsiders) deepEqual(await readable(door, caller), [false, false, []]);
  deepEqual(await readable(door, await member("reader")), [true, true, ALL]);

  door.writer.point(POLICY_REF, await door.rules({ public: true }));
  for (const caller of outsiders) deepEqual(await readable(door, caller), [true, false, SHARED]);
});

Deno.test("rules that will not parse make nothing public", async () => {
  using door = await Doorway.create();
  door.writer.point(POLICY_REF, door.commit([], { "policy.json": '{"public":true}' }));
  deepEqual(await readable(door, ANONYMOUS), [false, false, []]);
});

Deno.test("a repository with no genesis is readable", async () => {
  using door = await Doorway.create();
  door.writer.repo.refs.update([door.move(GENESIS_REF, null)]);
  deepEqual(await readable(door, ANONYMOUS), [true, true, ALL]);
});
