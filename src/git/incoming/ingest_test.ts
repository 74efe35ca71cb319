import assert from "node:assert/strict";
import {
  commitOf,
  deltaEntry,
  entryOf,
  type Made,
  made,
  noise,
  packOf,
  sealed,
  SOMEONE,
  treeOf,
} from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { concat, encode } from "../../bytes.ts";
import { listFolder } from "../../files.ts";
import { SHA1 } from "../hash.ts";
import { Quarantine } from "../objects/quarantine.ts";
import { encodePackHeader } from "../pack/header.ts";
import { initRepository } from "../repository.ts";
import { checkConnectivity } from "./connectivity.ts";
import { ingestPack } from "./ingest.ts";
import { trimQuarantine } from "./trim.ts";

const blob = made("blob", "hello\n");
const tree = treeOf(["100644 a", blob.id]);
const commit = commitOf(tree.id);
const file = (name: string) => treeOf([`100644 ${name}`, blob.id]);
const commitBy = (author: string) =>
  made("commit", `tree ${tree.id}\nauthor ${author}\ncommitter ${SOMEONE}\n\nwork\n`);

function submodules(text: string): Made[] {
  const content = made("blob", text);
  return [treeOf(["100644 .gitmodules", content.id]), content];
}

/** The message that the pack is refused with, if it is. Nothing may be left on disk either way. */
async function refusalOf(box: Sandbox, pack: Uint8Array): Promise<string | undefined> {
  using repo = initRepository(box.path(crypto.randomUUID()));
  try {
    using quarantine = new Quarantine(repo);
    await ingestPack(quarantine, [pack], { tolerates: () => false });
  } catch (error) {
    assert.equal((error as Error).name, "WaymarkError");
    return (error as Error).message;
  } finally {
    assert.deepEqual(listFolder(repo.database.packFolder), []);
  }
}

const UNSOUND: readonly (readonly [string, ...Made[]])[] = [
  ["hasDot", file(".")],
  ["hasDotdot", file("..")],
  ["fullPathname", file("a/b")],
  ["emptyName", file("")],
  ...[
    ".git",
    ".GIT",
    ".git. .",
    "GIT~1",
    ".git::$INDEX_ALLOCATION",
    "a\\.git",
    ".g\u200cit",
    "\ufeff.git",
  ]
    .map((name) => ["hasDotgit", file(name)] as const),
  ["nullSha1", treeOf(["100644 a", SHA1.zero])],
  ["treeNotSorted", treeOf(["100644 b", blob.id], ["100644 a", blob.id])],
  ["treeNotSorted", treeOf(["40000 a", tree.id], ["100644 a.c", blob.id])],
  ["duplicateEntries", treeOf(["100644 a", blob.id], ["100644 a", blob.id])],
  [
    "duplicateEntries",
    treeOf(["120000 a", blob.id], ["100644 a.c", blob.id], ["40000 a", tree.id]),
  ],
  ["badTree", made("tree", "100644 a\0short")],
  ...[".gitmodules", "GITMOD~1", "gi7eba~9", ".gitmodules ."]
    .map((name) => ["gitmodulesSymlink", treeOf([`120000 ${name}`, blob.id])] as const),
  ["gitmodulesName", ...submodules('[submodule "../x"]\n\tpath = x\n')],
  ["gitmodulesUrl", ...submodules('[submodule "x"]\n\turl = -oProxyCommand=x\n<<<<<<< ours\n')],
  ["gitmodulesUrl", ...submodules('[submodule "x"]\n\turl = https://example.com/%0ahost=x\n')],
  ["gitmodulesUrl", ...submodules('[submodule "x"]\n\turl = https:///example.com/x\n')],
  ["gitmodulesPath", ...submodules('[submodule "x"]\n\tpath = -x\n')],
  ["gitmodulesUpdate", ...submodules('[submodule "x"]\n\tupdate = !true\n')],
  ["missingTree", made("commit", `author ${SOMEONE}\n\nwork\n`)],
  ["missingTree", made("commit", concat([encode("\ufeff"), commit.bytes]))],
  ["badParentSha1", made("commit", `tree ${tree.id}\nparent 12\nauthor ${SOMEONE}\n\n`)],
  ["missingCommitter", made("commit", `tree ${tree.id}\nauthor ${SOMEONE}\n\nwork\n`)],
  ["nulInHeader", commitBy("D\0v <dev@example.com> 1 +0000")],
  ["missingEmail", commitBy("Dev 1 +0000")],
  ["badEmail", commitBy("Dev <dev<@example.com> 1 +0000")],
  ["zeroPaddedDate", commitBy("Dev <dev@example.com> 01 +0000")],
  ["badTimezone", commitBy("Dev <dev@example.com> 1 +051800")],
  ["badType", made("tag", `object ${commit.id}\ntype thing\ntag v1\n\n`)],
  ["badType", treeOf(["40000 b", blob.id])],
];

const SOUND: readonly Made[][] = [
  ...[".gitignore", ".github", "git", "a~1", "...", "é", "a\\b"].map((name) => [file(name)]),
  [treeOf(["100644 a.c", blob.id], ["40000 a", tree.id], ["160000 b", "1".repeat(40)])],
  submodules('[submodule "x"]\n\tpath = x\n\turl = https://me@example.com:8/x.git\n'),
  submodules('[submodule "x"]\n\turl = ../x.git\n[submodule "y"]\n\turl = git@example.com:y\n'),
  [commitBy(" <> 0 -0000")],
  [made("tag", `object ${commit.id}\ntype commit\ntag v1\ntagger ${SOMEONE}\n\nfirst\n`)],
];

Deno.test("objects are refused when, and only when, git's strict check refuses them", async () => {
  using box = new Sandbox();
  box.init("git", "--bare");
  const gitTakes = async (input: Uint8Array) =>
    (await box.run(["git", "index-pack", "--stdin", "--strict"], { cwd: "git", input })).code === 0;
  const withBasics = (objects: Made[]) => packOf(...objects, commit, tree, blob);

  for (const [fault, ...objects] of UNSOUND) {
    assert.match(await refusalOf(box, withBasics(objects)) ?? "taken", RegExp(`\\(${fault}\\)`));
    assert.equal(await gitTakes(withBasics(objects)), false, fault);
  }
  for (const objects of SOUND) {
    assert.equal(await refusalOf(box, withBasics(objects)), undefined);
    assert.equal(await gitTakes(withBasics(objects)), true);
  }
});

Deno.test("an untidy identity can be let through, but not what readers would misread", async () => {
  using box = new Sandbox();
  using quarantine = new Quarantine(box.open(box.init("repo", "--bare")));
  await ingestPack(quarantine, [packOf(commitBy("Dev <dev@example.com> 1 +051800"))]);
  const runOn = made("commit", `tree ${tree.id}\nparent ${commit.id}\n ${SOMEONE}\n\nwork\n`);
  await assert.rejects(ingestPack(quarantine, [packOf(runOn)]), /missingAuthor/);
});

Deno.test("a malformed pack is refused with its cause", async () => {
  using box = new Sandbox();
  const whole = packOf(blob, made("blob", noise(700_000, 1)));
  const entry = entryOf({ type: "blob", size: 6 }, blob.bytes);
  const other = made("blob", "hello again\n");
  const cases: [Uint8Array, RegExp][] = [
    [new Uint8Array(), /cut short/],
    [encode("<html>not a pack at all</html>"), /does not start with PACK/],
    [whole.subarray(0, -500), /checksum is wrong/],
    [whole.with(100, whole[100] ^ 1), /checksum is wrong/],
    [sealed(concat([encodePackHeader(2), entry])), /fewer entries/],
    [sealed(concat([encodePackHeader(1), entry, entry])), /do not end where/],
    [packOf(entryOf({ type: "blob", size: 5 }, blob.bytes)), /not the size/],
    [packOf(entryOf({ type: "blob", size: 7 }, blob.bytes)), /not the size/],
    [packOf(entryOf({ type: "blob", size: 3_000_000 }, new Uint8Array(9_000_000))), /not the size/],
    [packOf(blob, blob), /twice/],
    [packOf(entryOf({ type: "ofs-delta", size: 2, distance: 0 }, new Uint8Array(2))), /no earlier/],
    [packOf(deltaEntry(blob, other), deltaEntry(other, blob)), /which is missing/],
  ];
  for (const [pack, cause] of cases) assert.match(await refusalOf(box, pack) ?? "taken", cause);
});

Deno.test("a pack past a limit is refused before it is inflated", async () => {
  using box = new Sandbox();
  const claims = (type: "blob" | "tree", size: number) =>
    packOf(entryOf({ type, size }, blob.bytes));
  // A delta of 256 MiB on a base that never comes: sizes count before anything is rebuilt.
  const bomb = new Uint8Array([6, 0x80, 0x80, 0x80, 0x80, 1]);
  const bombs = Array(8).fill(entryOf({ type: "ref-delta", size: 6, base: blob.id }, bomb));
  const versions = Array.from({ length: 4097 }, (_, count) => made("blob", `${count}`));
  const chain = versions.slice(1).map((version, count) => deltaEntry(versions[count], version));
  const nested = [tree];
  while (nested.length < 2050) nested.push(treeOf(["40000 a", nested.at(-1)!.id]));

  const cases: [Uint8Array, RegExp][] = [
    [encodePackHeader(4_000_001), /more than 4000000 objects/],
    [claims("blob", 5 * 2 ** 30), /a file of more than 4096 MiB/],
    [claims("tree", 65 * 2 ** 20), /a tree of more than 64 MiB/],
    [packOf(...bombs), /inflates to more than 1025 MiB/],
    [packOf(versions[0], ...chain), /more than 4095 deltas/],
    [packOf(commitOf(tree.id, ...Array(1025).fill(commit.id))), /more than 1024 parents/],
    [packOf(...nested), /more than 2048 deep/],
  ];
  for (const [pack, cause] of cases) assert.match(await refusalOf(box, pack) ?? "taken", cause);
  assert.equal(await refusalOf(box, packOf(versions[0], ...chain.slice(0, -1))), undefined);
  assert.equal(await refusalOf(box, packOf(...nested.slice(0, 2048))), undefined);
});

Deno.test("an object that is merely present does not vouch for its history", async () => {
  using box = new Sandbox();
  using repo = initRepository(box.path("repo"));
  for (const { type, bytes } of [commit, tree]) repo.objects.write(type, bytes);
  const next = commitOf(tree.id, commit.id);
  using quarantine = new Quarantine(repo);
  await ingestPack(quarantine, [packOf(next)]);
  assert.deepEqual(await checkConnectivity(quarantine, [next.id], []), {
    missing: [{ id: blob.id, type: "blob" }],
    adopted: [commit.id, tree.id],
  });
  const trusting = await checkConnectivity(quarantine, [next.id], [commit.id]);
  assert.deepEqual(trusting, { missing: [], adopted: [] });
});

Deno.test("a branch that moves forward has nothing read behind its old tip", async () => {
  using box = new Sandbox();
  using repo = initRepository(box.path("repo"));
  // The walk would fail at this absent parent.
  const old = commitOf(tree.id, commit.id);
  for (const { type, bytes } of [old, tree]) repo.objects.write(type, bytes);
  const next = commitOf(tree.id, old.id);
  using quarantine = new Quarantine(repo);
  await ingestPack(quarantine, [packOf(next)]);
  const found = await checkConnectivity(quarantine, [next.id], [old.id]);
  assert.deepEqual(found, { missing: [], adopted: [] });
});

Deno.test("only what the accepted tips reach is admitted, as files or as a pack", async () => {
  for (const count of [2, 40]) {
    using box = new Sandbox();
    const repo = box.open(box.init("repo", "--bare"));
    const secret = made("blob", `${noise(400, 1).toHex()} secret`);
    const kept = Array.from(
      { length: count },
      (_, at) => made("blob", `${noise(400, 1).toHex()}${at}`),
    );
    const root = treeOf(...kept.map(({ id }, at) => [`100644 ${100 + at}`, id] as const));
    const tip = commitOf(root.id);

    using quarantine = new Quarantine(repo);
    await ingestPack(quarantine, [
      packOf(tip, root, secret, ...kept.map((one) => deltaEntry(secret, one))),
    ]);
    await trimQuarantine(quarantine, [tip.id]);
    quarantine.admit();
    assert.deepEqual(
      repo.database.withPrefix("").sort(),
      [tip, root, ...kept].map(({ id }) => id).sort(),
    );
    assert.equal(repo.database.packs().length, count === 2 ? 0 : 1);
    box.git("repo", "update-ref", "refs/heads/main", tip.id);
    box.git("repo", "fsck", "--strict");
  }
});

Deno.test("many objects written to a quarantine are admitted as one pack", () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  using quarantine = new Quarantine(repo);
  for (let count = 0; count < 100; count++) quarantine.write("blob", noise(9000, count));
  quarantine.admit();
  assert.match(
    box.git("repo", "count-objects", "-v"),
    /^count: 0\n.*\nin-pack: 100\npacks: 1\n.*garbage: 0/s,
  );
  box.git("repo", "fsck", "--strict");
});
