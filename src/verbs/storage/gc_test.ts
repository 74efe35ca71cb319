import assert from "node:assert/strict";
import { HubWriter } from "../../../tests/support/hub.ts";
import {
  commitOf,
  growHistory,
  made,
  noise,
  packOf,
  treeOf,
} from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { tools } from "../../../tests/support/tools.ts";
import { listFolder, readText, stat } from "../../files.ts";
import { ingestPack } from "../../git/incoming/ingest.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import { INDEX_TABLES_START } from "../../git/pack/pack_index.ts";
import { Spool } from "../../git/pack/spool.ts";
import type { Repository } from "../../git/repository.ts";
import { mergeSmallPacks } from "../../git/upkeep/merge.ts";
import { openHub } from "../../hub/hub.ts";
import { fsck } from "./fsck.ts";
import { gc, type GcOptions } from "./gc.ts";
import { needsGc } from "./needs_gc.ts";

const DAY_MS = 86_400_000;

async function gcOf(box: Sandbox, cwd: string, options: GcOptions = {}, daysAhead = 0) {
  using hub = openHub(
    box.open(cwd),
    box.context(cwd, () => new Date(Date.now() + daysAhead * DAY_MS)),
  );
  return await gc(hub, options);
}

/** Adds a commit to a branch as a small push does: in a pack of its own. */
async function pushOne(repo: Repository, name: string, seed: number) {
  const from = repo.refs.get(name);
  const blob = made("blob", noise(200, seed));
  const tree = treeOf(["100644 a", blob.id]);
  const commit = commitOf(tree.id, ...from ? [from] : []);
  using quarantine = new Quarantine(repo);
  await ingestPack(quarantine, [packOf(commit, tree, blob)]);
  quarantine.keepPacks();
  quarantine.admit();
  repo.refs.update([{ name, from, to: commit.id }]);
  return commit.id;
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`gc packs ${format} objects about as tightly as git, and packs the refs`, async () => {
    using box = new Sandbox();
    box.init("repo", "--bare", `--object-format=${format}`);
    box.git("repo", "config", "fastimport.unpackLimit", "100000");
    await growHistory(box, "repo", 100);
    box.git("repo", "tag", "--annotate", "--message=first", "v1", "main~50");
    const before = box.git("repo", "rev-list", "--all", "--objects");

    const { after, packed } = await gcOf(box, "repo");
    assert.deepEqual([after.packs, after.looseObjects, packed], [1, 0, before.split("\n").length]);
    assert.match(box.read("repo/packed-refs"), /refs\/tags\/v1/);
    assert.equal(box.git("repo", "rev-list", "--all", "--objects"), before);
    box.git("repo", "fsck", "--strict");

    const ours = box.open("repo").database.packs()[0].data.size;
    assert.equal((await gcOf(box, "repo")).after.bytes, after.bytes);
    box.git("repo", "repack", "-adfq");
    const gits = box.open("repo").database.packs()[0].data.size;
    assert.ok(ours < 1.1 * gits, `${ours} bytes against git's ${gits}`);
  });
}

for (const newGit of [false, true]) {
  const name = `a deleted branch is kept for two weeks, in a form that ${
    newGit ? "new" : "old"
  } git reads`;
  Deno.test(name, { ignore: newGit && !tools.newGit }, async () => {
    using box = new Sandbox({ newGit });
    const repo = box.open(box.init("repo", "--bare"));
    await pushOne(repo, "refs/heads/main", 1);
    const gone = await pushOne(repo, "refs/heads/gone", 2);
    const revived = await pushOne(repo, "refs/heads/revived", 3);
    box.git("repo", "branch", "-D", "gone", "revived");

    assert.equal((await gcOf(box, "repo")).unreachable, 6);
    box.git("repo", "fsck", "--strict");
    box.git("repo", "repack", "-dq", "--cruft", "--cruft-expiration=1.day.ago");
    assert.equal((await gcOf(box, "repo", {}, 13)).unreachable, 6);
    box.git("repo", "branch", "revived", revived);
    const { packed, unreachable, pruned } = await gcOf(box, "repo", {}, 15);
    assert.deepEqual([packed, unreachable, pruned], [6, 0, 3]);
    assert.equal(box.open("repo").objects.has(gone), false);
    box.git("repo", "fsck", "--strict");
  });
}

Deno.test("a branch whose name is not UTF-8 keeps its history", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  await pushOne(repo, "refs/heads/cafe", 1);
  const rename = `mv refs/heads/cafe "refs/heads/$(printf 'caf\\351')"`;
  assert.equal((await box.run(["sh", "-c", rename], { cwd: "repo" })).code, 0);
  assert.equal((await gcOf(box, "repo", { grace: 0 })).pruned, 0);
  box.git("repo", "fsck", "--strict");
});

Deno.test("nothing is pruned beside an index or a broken ref, and a kept pack is left", async () => {
  using box = new Sandbox();
  box.init("clone");
  box.commit("clone", "first", { "a.txt": "a" });
  box.write("clone/b.txt", "staged");
  box.git("clone", "add", "b.txt");
  assert.equal((await gcOf(box, "clone", { grace: 0 })).pruned, 0);
  assert.equal(box.git("clone", "show", ":b.txt"), "staged");

  const repo = box.open(box.init("repo", "--bare"));
  await pushOne(repo, "refs/heads/main", 1);
  const [{ stem }] = repo.database.packs();
  box.write(`${stem}.keep`, "");
  await pushOne(repo, "refs/heads/main", 2);
  const holed = repo.objects.write("commit", commitOf("1".repeat(40)).bytes);
  repo.refs.update([{ name: "refs/hub/task/holed", from: null, to: holed }]);
  repo.objects.write("blob", noise(9, 9));
  const { packed, unreachable, pruned } = await gcOf(box, "repo", { grace: 0 });
  assert.deepEqual([packed, unreachable, pruned], [4, 1, 0]);
  assert.match(box.warnings.join(), /refs\/hub\/task\/holed is broken/);
  assert.ok(stat(`${stem}.pack`));
});

Deno.test("gc does not copy damage into a new pack", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  await pushOne(repo, "refs/heads/main", 1);
  const path = `${repo.database.packs()[0].stem}.pack`;
  const bytes = Deno.readFileSync(path);
  Deno.removeSync(path);
  Deno.writeFileSync(path, bytes.with(-60, bytes.at(-60)! ^ 1));
  await assert.rejects(gcOf(box, "repo"), /is corrupt/);
  assert.equal(listFolder(repo.database.packFolder).length, 2);
});

Deno.test("small packs merge as they come, and an automatic gc gathers the rest", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  for (let count = 0; count < 40; count++) {
    await pushOne(repo, "refs/heads/main", count);
    await mergeSmallPacks(repo);
    assert.ok(repo.database.packs().length < 16);
  }
  assert.equal((await gcOf(box, "repo", { auto: true })).packed, 0);
  for (let count = 40; !needsGc(repo); count++) await pushOne(repo, "refs/heads/main", count);
  assert.equal((await gcOf(box, "repo", { auto: true })).after.packs, 2);
  box.git("repo", "fsck", "--strict");
});

Deno.test("packs are left as they are while git's own gc runs", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  for (let count = 0; count < 51; count++) await pushOne(repo, "refs/heads/main", count);
  const marker = box.write("repo/gc.pid", "1 example.com");
  await mergeSmallPacks(repo);
  assert.deepEqual([repo.database.packs().length, needsGc(repo)], [51, false]);

  Deno.utimeSync(marker, 0, 0);
  await mergeSmallPacks(repo);
  assert.equal(repo.database.packs().length, 1);
});

Deno.test("pushes that land during a gc all survive it", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  await growHistory(box, "repo", 300);
  let isRunning = true;
  const running = box.ok(".", "gc", "repo").finally(() => isRunning = false);
  let pushes = 0;
  while (isRunning) {
    await pushOne(repo, "refs/heads/live", pushes++);
    await mergeSmallPacks(repo);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  await running;
  box.git("repo", "fsck", "--strict");
  assert.equal(box.git("repo", "rev-list", "--count", "live"), `${pushes}`);
});

Deno.test("gc sweeps what the dead left, and not what the living are writing", async () => {
  using box = new Sandbox();
  const { packFolder } = box.open(box.init("repo", "--bare")).database;
  using living = new Spool(packFolder);
  living.append(new Uint8Array(1_000_000));
  const [{ name }] = listFolder(packFolder);
  const dead = ["tmp_pack_waymark_1", "pack-1.pack", "pack-1.going", "../12/tmp_obj_1"]
    .map((name) => box.write(`${packFolder}/${name}`, "half"));
  const old = new Date(Date.now() - 2 * DAY_MS);
  for (const path of [...dead, `${packFolder}/${name}`]) Deno.utimeSync(path, old, old);
  const gits = box.write(`${packFolder}/tmp_pack_AbCdEf`, "git is writing");

  assert.ok(needsGc(box.open("repo")));
  assert.equal((await gcOf(box, "repo", { auto: true })).swept, 4);
  assert.deepEqual(dead.map(readText), dead.map(() => undefined));
  assert.ok(stat(gits) && stat(`${packFolder}/${name}`));
});

Deno.test("gc keeps a pack whose index is lost or damaged, from which git can make another", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  await pushOne(repo, "refs/heads/main", 1);
  const [{ stem }] = repo.database.packs();
  const index = Deno.readFileSync(`${stem}.idx`);
  Deno.utimeSync(`${stem}.pack`, 1, 1);
  Deno.removeSync(`${stem}.idx`);
  await gcOf(box, "repo");
  for (const place of [0, 1, 2]) {
    const at = INDEX_TABLES_START + 20 * place + 19;
    Deno.writeFileSync(`${stem}.idx`, index.with(at, index[at] ^ 1));
    await assert.rejects(gcOf(box, "repo", { grace: 0 }));
  }
  Deno.removeSync(`${stem}.idx`);
  box.git("repo", "index-pack", `${stem}.pack`);
  box.git("repo", "fsck", "--strict");
});

Deno.test("fsck finds a branch that points to no commit", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  box.write("repo/refs/heads/main", `${repo.objects.write("blob", new Uint8Array())}\n`);
  using hub = openHub(repo, box.context("repo"));
  assert.match((await fsck(hub)).problems[0].message, /points to a blob/);
});

Deno.test("gc erases what a tombstone names, and both fscks pass afterwards", async () => {
  using box = new Sandbox();
  const writer = await HubWriter.create(box, box.init("repo", "--bare"));
  const ref = writer.newRef("task");
  const draft = { type: "task.opened", title: "leak", description: "", refs: [], pulls: [] };
  const opened = await writer.write(ref, "operator", draft as never);
  await gc(writer.hub);
  await writer.redact(ref, "operator", opened);
  const [{ blob }] = await writer.hub.redactions();
  assert.match((await fsck(writer.hub)).notes[0].message, /redacted payload/);

  await gc(writer.hub, { grace: 0 });
  assert.equal(box.open("repo").objects.has(blob), false);
  const { problems, notes } = await fsck(writer.hub);
  assert.deepEqual([problems, notes], [[], []]);
  box.git("repo", "fsck", "--strict");
});
