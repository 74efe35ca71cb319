import assert from "node:assert/strict";
import * as fc from "fast-check";
import { commitOf, made, treeOf } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { writeCommit } from "../commit.ts";
import { Quarantine } from "../objects/quarantine.ts";
import { areBehind, closureOf } from "./closure.ts";
import { selectObjects } from "./select.ts";

/** Each commit's parents, counted back from it, and the files in each of its two folders. */
const histories = fc.array(
  fc.tuple(fc.uniqueArray(fc.nat(3), { maxLength: 2 }), fc.nat(5), fc.nat(5)),
  { minLength: 1, maxLength: 14 },
);
const picks = fc.array(fc.array(fc.nat(13), { maxLength: 3 }), { minLength: 2, maxLength: 8 });

Deno.test("walks that build on earlier ones, or on the other side's tips, miss nothing", async () => {
  using box = new Sandbox();
  const bare = box.open(box.init("repo", "--bare"));
  const property = fc.property(histories, picks, async (history, rounds) => {
    using objects = new Quarantine(bare);
    const repo = { ...box.open("repo"), objects };
    const commits: { id: string; reach: Set<string> }[] = [];
    for (const [back, ...files] of history) {
      const parents = back.flatMap((steps) => commits.at(-1 - steps) ?? []);
      const blobs = files.map((file) => made("blob", `${file}`));
      const folders = blobs.map(({ id }) => treeOf(["100644 file", id]));
      const root = treeOf(["40000 a", folders[0].id], ["40000 b", folders[1].id]);
      const own = [commitOf(root.id, ...parents.map(({ id }) => id)), root, ...folders, ...blobs]
        .map(({ type, bytes }) => objects.write(type, bytes));
      commits.push({
        id: own[0],
        reach: new Set([...own, ...parents.flatMap(({ reach }) => [...reach])]),
      });
    }
    const sides = rounds.map((numbers) => {
      const tips = numbers.map((number) => commits[number % commits.length]);
      return {
        tips: tips.map(({ id }) => id),
        reach: new Set(tips.flatMap(({ reach }) => [...reach])),
      };
    });

    const closures = await Promise.all(sides.map(({ tips }) => closureOf(repo, tips)));
    for (const [round, { copy, has }] of closures.entries()) {
      assert.deepEqual(new Set(copy().having("chosen").map(({ id }) => id)), sides[round].reach);
      for (const { id } of commits) assert.equal(has(id), sides[round].reach.has(id));
    }

    const [ours, theirs] = sides;
    const selection = await selectObjects(repo, { wants: ours.tips, haves: theirs.tips });
    const [chosen, known] = (["chosen", "known"] as const)
      .map((standing) => new Set(selection.having(standing).map(({ id }) => id)));
    assert.ok(ours.reach.difference(theirs.reach).isSubsetOf(chosen));
    assert.ok(chosen.isSubsetOf(ours.reach) && known.isSubsetOf(theirs.reach));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("whether one tip is behind another is found without reading older history", () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  const at = (time: number, ...parents: string[]) => {
    const who = { name: "Dev", email: "dev@example.com", time, zone: "+0000" };
    const commit = { tree: treeOf().id, parents, author: who, committer: who, message: "" };
    return writeCommit(repo.objects, commit);
  };
  const fork = at(2, at(1, "1".repeat(40)));
  const [ours, theirs] = [at(4, fork), at(3, fork)];
  const next = at(5, ours);
  const judge = (ids: string[]) => {
    const steps = areBehind(repo, ids, [next]);
    for (let count = 0;; count++) {
      const { done, value } = steps.next();
      if (done) return [value, count];
    }
  };
  assert.deepEqual([[ours], [fork, ours], [theirs], [fork, theirs]].map(judge), [
    [true, 1],
    [true, 2],
    [false, 2],
    [false, 2],
  ]);
});
