import assert from "node:assert/strict";
import { deltaEntry, made, noise, packOf } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { shared } from "../../../tests/support/tools.ts";
import { concat } from "../../bytes.ts";
import { SHA1, SHA256 } from "../hash.ts";
import { hashObject } from "../object.ts";
import { NewPack } from "../pack/new_pack.ts";
import { openPack } from "../pack/pack_file.ts";
import { indexPack } from "./indexer.ts";
import { receiveInto } from "./receive.ts";

const fixtures = shared("fixtures/packs");

/** Installs the pack, and checks its index against the one that git makes for it. */
async function assertIndexedAsGitDoes(box: Sandbox, pack: NewPack) {
  const stem = pack.install();
  const { code, stderr } = await box.run(["git", "index-pack", "-o", "git.idx", `${stem}.pack`]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(Deno.readFileSync(`${stem}.idx`), Deno.readFileSync(box.path("git.idx")));
}

Deno.test("other tools' packs get git's index, byte for byte", { ignore: !fixtures }, async () => {
  using box = new Sandbox();
  const names = [...Deno.readDirSync(fixtures!)].flatMap(({ name }) =>
    name.endsWith(".idx") ? [name.slice(0, -4)] : []
  );
  assert.equal(names.length, 10);
  for (const name of names) {
    using pack = new NewPack(box.root, name === "sha256" ? SHA256 : SHA1);
    await receiveInto(pack, Deno.openSync(`${fixtures}/${name}.pack`).readable);
    await indexPack(pack);
    assert.deepEqual(pack.index(), Deno.readFileSync(`${fixtures}/${name}.idx`), name);

    const reader = pack.open();
    for (const id of reader.list()) {
      const { type, bytes } = reader.find(id)!;
      assert.equal(hashObject(pack.hash, type, bytes), id);
      assert.deepEqual(reader.header(id), { type, size: bytes.length });
    }
  }
});

Deno.test(
  "a thin pack is completed, or refused without its bases",
  { ignore: !fixtures },
  async () => {
    using box = new Sandbox();
    using bases = openPack(`${fixtures}/thin-base`, SHA1);
    const thin = [Deno.readFileSync(`${fixtures}/thin.pack`)];

    using pack = new NewPack(box.root, SHA1);
    await receiveInto(pack, thin);
    assert.equal((await indexPack(pack, { bases })).length, 2);
    await assertIndexedAsGitDoes(box, pack);

    using alone = new NewPack(box.root, SHA1);
    await receiveInto(alone, thin);
    await assert.rejects(indexPack(alone), /a delta on [0-9a-f]{40}, which is missing/);
  },
);

Deno.test("large blobs stream, and deltas on bases that left the cache are rebuilt", async () => {
  using box = new Sandbox();
  const content = concat(Array(900).fill(noise(10_000, 1)));
  const versions = [0, 1, 2, 3, 4].map((edit) => made("blob", content.with(edit * 1000, 7)));
  const [first, second, third, fourth, fifth] = versions;
  using pack = new NewPack(box.root, SHA1);
  await receiveInto(pack, [packOf(
    deltaEntry(first, fifth),
    first,
    made("blob", noise(2_200_000, 2)),
    deltaEntry(first, second),
    deltaEntry(second, third),
    deltaEntry(third, fourth),
  )]);
  await indexPack(pack);
  assert.ok(versions.every(({ id }) => pack.ids.has(id)));
  await assertIndexedAsGitDoes(box, pack);
});
