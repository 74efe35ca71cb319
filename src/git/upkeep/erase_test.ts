import assert from "node:assert/strict";
import { growHistory, noise } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { tools } from "../../../tests/support/tools.ts";
import { encode } from "../../bytes.ts";
import { writeFiles } from "../tree.ts";
import { eraseObjects } from "./erase.ts";

const LOG = "refs/hub/session/one";
const vouchedFor = (ref: string) => ref.startsWith("refs/hub/");

/** A log of three records that differ little, so that git stores them as deltas of each other. */
function writeLog(box: Sandbox, cwd: string) {
  const { objects } = box.open(cwd);
  return [0, 1, 2].map((count) => {
    const payload = encode(
      `${noise(500, 1).toHex()} secret ${"!".repeat(count === 1 ? 99 : count)}`,
    );
    const tree = writeFiles(objects, { "event.json": payload, "event.sig": noise(99, count) });
    const commit = box.git(cwd, "commit-tree", "-m", "event", ...count ? ["-p", LOG] : [], tree);
    box.git(cwd, "update-ref", "--create-reflog", LOG, commit);
    return { commit, tree, blob: objects.write("blob", payload) };
  });
}

const everything = (box: Sandbox, cwd: string) =>
  box.git(cwd, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split("\n");

for (const newGit of [false, true]) {
  for (const packed of [false, true]) {
    const name = `${newGit ? "new" : "old"} git works on once a ${
      packed ? "packed" : "loose"
    } blob is erased`;
    Deno.test(name, { ignore: newGit && !tools.newGit }, async () => {
      using box = new Sandbox({ newGit });
      box.init("remote", "--bare");
      box.init("clone");
      box.git("clone", "remote", "add", "origin", box.path("remote"));
      box.commit("clone", "first", { "a.txt": "a" });
      const records = writeLog(box, "clone");
      if (packed) box.git("clone", "gc", "--quiet");
      let expected = everything(box, "clone");

      for (const { blob, tree } of [records[1], records[2]]) {
        const erasure = await eraseObjects(box.open("clone"), [blob], {
          vouchedFor,
          holders: [tree],
        });
        assert.deepEqual(erasure, { erased: [blob], spared: [] });
        expected = expected.filter((id) => id !== blob);
        assert.deepEqual(everything(box, "clone"), expected);
        box.git("clone", "fsck", "--strict");
        box.git("clone", "gc", "--quiet", "--prune=now");
        box.git("clone", "gc", "--quiet", "--prune=now");
        box.git("clone", "fsck", "--strict");
        assert.deepEqual(everything(box, "clone"), expected);
      }
      box.commit("clone", "second", { "b.txt": "b" });
      box.git("clone", "push", "--quiet", "origin", "main");
      box.git("clone", "fetch", "--quiet", "--all");
      box.git("clone", "remote", "update");
    });
  }
}

for (const newGit of [false, true]) {
  const name = `${newGit ? "new" : "old"} git works in a bare repository, and in a copy of one`;
  Deno.test(name, { ignore: newGit && !tools.newGit }, async () => {
    using box = new Sandbox({ newGit });
    box.init("first", "--bare");
    await growHistory(box, "first", 3);
    const [, { blob, tree }] = writeLog(box, "first");
    for (const cwd of ["first", "copy"]) {
      if (cwd === "copy") box.git(".", "clone", "--quiet", "--mirror", "first", "copy");
      await eraseObjects(box.open(cwd), [blob], { vouchedFor, holders: [tree] });
      box.git(cwd, "gc", "--quiet", "--prune=now");
      box.git(cwd, "fsck", "--strict");
    }
  });
}

Deno.test("erased commits leave a reftable's reflogs", { ignore: !tools.newGit }, async () => {
  using box = new Sandbox({ newGit: true });
  box.init("clone", "--ref-format=reftable");
  box.commit("clone", "first");
  const [first, ...later] = writeLog(box, "clone").map(({ commit }) => commit);
  box.git("clone", "update-ref", LOG, first);
  assert.deepEqual((await eraseObjects(box.open("clone"), later, { vouchedFor })).erased, later);
  box.git("clone", "fsck", "--strict");
  assert.equal(box.git("clone", "reflog", "--format=%H", LOG), first);
});

Deno.test("what source history or the index also holds is spared", async () => {
  using box = new Sandbox();
  box.init("clone");
  const [committed, staged, secret] = writeLog(box, "clone").map(({ blob }) => blob);
  box.commit("clone", "copy", { "a.json": box.git("clone", "cat-file", "blob", committed) + " " });
  box.git("clone", "rm", "--quiet", "a.json");
  box.git("clone", "update-index", "--add", "--cacheinfo", `100644,${staged},b.json`);
  const erasure = await eraseObjects(box.open("clone"), [committed, staged, secret], {
    vouchedFor,
  });
  assert.deepEqual(erasure, { erased: [secret], spared: [committed, staged] });
});

Deno.test("erased commits leave the reflogs, the commit graph and the multi-pack index", async () => {
  using box = new Sandbox();
  box.init("clone");
  await growHistory(box, "clone", 5);
  const records = writeLog(box, "clone");
  box.git("clone", "gc", "--quiet");
  box.git("clone", "multi-pack-index", "write");
  box.git("clone", "update-ref", LOG, records[0].commit);
  const ids = records.slice(1).flatMap(({ commit, tree, blob }) => [commit, tree, blob]);
  await eraseObjects(box.open("clone"), ids, { vouchedFor });
  assert.deepEqual(everything(box, "clone").filter((id) => ids.includes(id)), []);
  box.git("clone", "fsck", "--strict");
  box.git("clone", "gc", "--quiet");
});

Deno.test("an erasure that was killed while it removed a pack is finished by the next", async () => {
  using box = new Sandbox();
  const [{ blob }] = writeLog(box, box.init("repo", "--bare"));
  box.git("repo", "gc", "--quiet");
  const [{ stem }] = box.open("repo").database.packs();
  const pack = Deno.readFileSync(`${stem}.pack`);
  await eraseObjects(box.open("repo"), [blob], { vouchedFor });
  Deno.writeFileSync(`${stem}.pack`, pack);
  box.write(`${stem}.going`, "");
  await eraseObjects(box.open("repo"), [blob], { vouchedFor });
  assert.throws(() => Deno.statSync(`${stem}.pack`), Deno.errors.NotFound);
});
