import assert from "node:assert/strict";
import { made } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { listFolder } from "../../files.ts";
import { sweepTemporaries } from "../upkeep/sweep.ts";
import { NewPack } from "./new_pack.ts";

const blob = made("blob", "acknowledged");

/** Installs a pack, and calls `meanwhile` just before its index would get its name. */
function install(box: Sandbox, meanwhile: () => void): void {
  const { database, hash } = box.open("work");
  using pack = NewPack.of(new Map([[blob.id, blob]]), database.packFolder, hash);
  const { renameSync } = Deno;
  Deno.renameSync = (from, to) => {
    if (`${to}`.endsWith(".idx")) meanwhile();
    renameSync(from, to);
  };
  try {
    pack.install();
  } finally {
    Deno.renameSync = renameSync;
  }
}

const keepsIn = (box: Sandbox) =>
  listFolder(box.path("work/.git/objects/pack")).filter(({ name }) => name.endsWith(".keep"));

Deno.test("git's gc does not remove a pack whose index is still to come", () => {
  using box = new Sandbox();
  box.commit(box.init("work"), "first");
  install(box, () => box.git("work", "gc", "--quiet"));
  assert.equal(box.git("work", "cat-file", "blob", blob.id), "acknowledged");
  assert.deepEqual(keepsIn(box), []);
});

Deno.test("the mark that a killed writer left is swept, and a person's is not", () => {
  using box = new Sandbox();
  const repo = box.open(box.init("work"));
  let mark = "";
  install(
    box,
    () => mark = Deno.readTextFileSync(`${repo.database.packFolder}/${keepsIn(box)[0].name}`),
  );
  const [{ stem }] = repo.database.packs();
  for (const [content, swept] of [[mark, 1], ["", 0], ["mine\n", 0]] as const) {
    Deno.utimeSync(box.write(`${stem}.keep`, content), 1, 1);
    assert.equal(sweepTemporaries(repo), swept);
  }
});
