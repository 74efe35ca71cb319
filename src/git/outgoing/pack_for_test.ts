import assert from "node:assert/strict";
import { growHistory, noise } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { concat } from "../../bytes.ts";
import { checkConnectivity } from "../incoming/connectivity.ts";
import { ingestPack } from "../incoming/ingest.ts";
import { Quarantine } from "../objects/quarantine.ts";
import { parsePackHeader } from "../pack/header.ts";
import { writeFiles } from "../tree.ts";
import { type Outgoing, packFor } from "./pack_for.ts";

async function packFrom(box: Sandbox, cwd: string, outgoing: Outgoing) {
  return concat(await Array.fromAsync(packFor(box.open(cwd), outgoing)));
}

async function giveToGit(box: Sandbox, cwd: string, input: Uint8Array, tip: string) {
  const args = ["git", "index-pack", "--stdin", "--strict", "--fix-thin"];
  const { code, stderr } = await box.run(args, { cwd, input });
  assert.equal(code, 0, stderr);
  box.git(cwd, "update-ref", "refs/heads/main", tip);
  box.git(cwd, "fsck", "--strict");
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`git takes our whole and thin ${format} packs, and so do we`, async () => {
    using box = new Sandbox();
    for (const name of ["ours", "gits", "copy"]) {
      box.init(name, "--bare", `--object-format=${format}`);
    }
    const old = await growHistory(box, "ours", 40);
    const tip = await growHistory(box, "ours", 3);
    const whole = await packFrom(box, "ours", { wants: [old] });
    const thin = await packFrom(box, "ours", {
      wants: [tip],
      haves: [old, "1".repeat(old.length)],
    });
    const added = box.git("ours", "rev-list", "--objects", `${old}..${tip}`).split("\n");
    assert.equal(parsePackHeader(thin), added.length);
    await giveToGit(box, "gits", whole, old);
    await giveToGit(box, "gits", thin, tip);

    using quarantine = new Quarantine(box.open("copy"));
    await assert.rejects(ingestPack(quarantine, [thin]), /a delta on \w+, which is missing/);
    await ingestPack(quarantine, [whole]);
    await ingestPack(quarantine, [thin]);
    assert.deepEqual((await checkConnectivity(quarantine, [tip], [])).missing, []);
    quarantine.admit();
    box.git("copy", "update-ref", "refs/heads/main", tip);
    box.git("copy", "fsck", "--strict");
  });
}

Deno.test("all of a pack is sent as it is stored, and part of one is as small as git makes it", async () => {
  using box = new Sandbox();
  for (const name of ["ours", "gits"]) box.init(name, "--bare");
  const tip = await growHistory(box, "ours", 60);
  box.git("ours", "repack", "-adfq");
  const [stored] = box.open("ours").database.packs();
  assert.deepEqual(
    await packFrom(box, "ours", { wants: [tip] }),
    Deno.readFileSync(`${stored.stem}.pack`),
  );

  const old = box.git("ours", "rev-parse", "main~20");
  const first = await packFrom(box, "ours", { wants: [old] });
  const rest = await packFrom(box, "ours", { wants: [tip], haves: [old] });
  const args = ["git", "pack-objects", "--revs", "--delta-base-offset", "-q", box.path("part")];
  const name = (await box.run(args, { cwd: "ours", input: `${old}\n` })).stdout.trim();
  assert.ok(first.length < 1.2 * Deno.statSync(box.path(`part-${name}.pack`)).size);
  assert.ok(rest.length < stored.data.size / 2);
  await giveToGit(box, "gits", first, old);
  await giveToGit(box, "gits", rest, tip);
});

Deno.test("a missing blob is an error unless the caller allows it; a large one streams", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("ours", "--bare"));
  const tree = writeFiles(repo.objects, { gone: noise(9, 1), large: noise(900_000, 2) });
  const gone = repo.objects.write("blob", noise(9, 1));
  repo.database.loose.remove(gone);
  await assert.rejects(packFrom(box, "ours", { wants: [tree] }), /is missing/);

  using quarantine = new Quarantine(box.open(box.init("copy", "--bare")));
  await ingestPack(quarantine, packFor(repo, { wants: [tree], mayLack: (id) => id === gone }));
  const { missing } = await checkConnectivity(quarantine, [tree], []);
  assert.deepEqual(missing, [{ id: gone, type: "blob" }]);
});
