import { deepEqual } from "node:assert/strict";
import { Doorway, MAIN, TOPIC } from "../../../tests/support/door.ts";
import { readCommit } from "../../git/commit.ts";
import { parseLogRef, POLICY_REF } from "../../hub/names.ts";

const OPENED = { type: "session.opened", agent: { kind: "claude-code" } } as const;

/** A session of claude's, and a commit on `parent` whose trailer names it. */
async function traced(door: Doorway, parent: string, files = {}) {
  const ref = door.writer.newRef("session");
  const { id } = parseLogRef(ref)!;
  await door.writer.write(ref, "claude", OPENED);
  const commit = door.commit([parent], files, `Work\nSession: ${id}\n`);
  const produce = (by = "claude") =>
    door.writer.write(ref, by, { type: "session.produced", commits: [commit] });
  return { ref, id, commit, produce };
}

Deno.test("a rewind costs source.force-push, and a protected branch takes none", async () => {
  using door = await Doorway.create({ protected: ["main", "refs/heads/release/*"] });
  const [first, other] = [door.commit([door.main]), door.commit([door.main])];
  for (const name of [TOPIC, MAIN, "refs/heads/release/1"]) {
    await door.takes("claude", door.move(name, first));
  }
  await door.refuses("claude", door.move(TOPIC, other), "noForce", /source.force-push/);
  await door.takes("janitor", door.move(TOPIC, other));
  await door.refuses("operator", door.move(MAIN, other), "noForce", /protected/);
  await door.refuses("operator", door.move("refs/heads/release/1", other), "noForce");
});

Deno.test("moving a tag is a force, even forwards", async () => {
  using door = await Doorway.create();
  await door.takes("claude", door.move("refs/tags/v1", door.main));
  const next = door.move("refs/tags/v1", door.commit([door.main]));
  await door.refuses("claude", next, "noForce");
  await door.takes("janitor", next);
});

Deno.test("a branch holds a commit that is here, under a name of its own", async () => {
  using door = await Doorway.create({ protected: [MAIN] });
  const { repo } = door.writer;
  const { tree } = readCommit(repo.objects, door.main);
  await door.refuses("claude", door.move(TOPIC, tree), "holdsCommit", /is a tree/);
  await door.refuses("claude", door.move(TOPIC, "1".repeat(40)), "holdsCommit", /missing/);
  await door.takes("claude", door.move("refs/tags/tree", tree));
  await door.refuses("claude", door.move(`${MAIN}/sub`, door.main), "roomForName", /beside/);

  Deno.writeTextFileSync(`${repo.commonDir}/refs/heads/alias`, `ref: ${MAIN}\n`);
  await door.refuses("janitor", door.move("refs/heads/alias", door.commit([])), "notSymbolic");
  await door.refuses("janitor", door.move("refs/heads/alias", null), "notSymbolic");
});

Deno.test("under provenance a new commit needs one trailer, whose session produced it", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const refuses = (commit: string, reason: RegExp) =>
    door.refuses("operator", door.move(TOPIC, commit), "requireProvenance", reason);
  const saying = (message: string) => door.commit([door.main], {}, message);
  const { id, commit, produce } = await traced(door, door.main);

  await refuses(saying("session: a subject, not a trailer\n"), /no Session: trailer/);
  await refuses(saying(`Work\n\nSession: ${id}\nSession: ${id}\n`), /more than one/);
  await refuses(saying("Work\n\nSession: ../../heads/main\n"), /no session id/);
  await refuses(saying("Work\n\nSession: 0198f2aa-71c4-7d2e-9a3b-4c5d6e7f8a9b\n"), /not here/);
  await refuses(commit, /not among what/);
  await produce("reviewer");
  await refuses(commit, /not among what/);
  await produce();
  await door.takes("claude", door.move(TOPIC, commit));
});

Deno.test("provenance asks it of every commit, not only the tip", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const { commit, produce } = await traced(door, door.commit([door.main]));
  await produce();
  await door.refuses("claude", door.move(MAIN, commit), "requireProvenance", /no Session/);
});

Deno.test("a session in the same push counts, whichever comes first, unless it is refused", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const { ref, commit, produce } = await traced(door, door.main);
  const forged = await door.offer(ref, async () => {
    await produce();
    await door.writer.write(ref, "stranger", { type: "session.planned", plan: "Mine now" });
  });
  const verdicts = await door.pass("claude", [door.move(TOPIC, commit), forged]);
  deepEqual(verdicts.map(({ refusal }) => refusal?.rule), ["requireProvenance", "authorized"]);
  await door.takes("claude", door.move(TOPIC, commit), await door.offer(ref, produce));
});

Deno.test("a compromised key's word no longer gives provenance", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const { commit, produce } = await traced(door, door.main);
  await produce();
  await door.writer.revoke("claude", "compromised");
  await door.refuses("codex", door.move(TOPIC, commit), "requireProvenance");
});

Deno.test("a code branch makes a commit known, and a tag does not", async () => {
  using door = await Doorway.create();
  const [early, tagged] = [door.commit([door.main]), door.commit([door.main])];
  await door.takes("claude", door.move("refs/heads/early", early));
  door.writer.point(POLICY_REF, await door.rules({ requireProvenance: true }));

  await door.takes("claude", door.move("refs/tags/side", tagged));
  await door.refuses("claude", door.move(MAIN, tagged), "requireProvenance");
  await door.takes("claude", door.move(MAIN, early), door.move(TOPIC, early));
});

Deno.test("a merge that adds nothing needs no provenance, and one that adds anything does", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const ours = await traced(door, door.main, { "a.txt": "a\n" });
  const theirs = await traced(door, door.main, { "b.txt": "b\n" });
  await ours.produce();
  await theirs.produce();
  const parents = [ours.commit, theirs.commit];
  const evil = door.commit(parents, { "b.txt": "b\n", "c.txt": "unreviewed\n" });
  await door.refuses("claude", door.move(TOPIC, evil), "requireProvenance");
  await door.takes("claude", door.move(TOPIC, door.commit(parents, { "b.txt": "b\n" })));
});
