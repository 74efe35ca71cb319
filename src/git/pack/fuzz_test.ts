import assert from "node:assert/strict";
import { fuzz } from "../../../tests/support/fuzz.ts";
import {
  commitOf,
  deltaEntry,
  entryOf,
  made,
  noise,
  packOf,
  sealed,
  SOMEONE,
  treeOf,
} from "../../../tests/support/packs.ts";
import { concat } from "../../bytes.ts";
import { parseCommit } from "../commit.ts";
import { SHA1 } from "../hash.ts";
import { IdTable } from "../id_table.ts";
import { indexPack } from "../incoming/indexer.ts";
import { ingestPack } from "../incoming/ingest.ts";
import { type GitObject, hashObject } from "../object.ts";
import { ObjectDatabase } from "../objects/database.ts";
import { Quarantine } from "../objects/quarantine.ts";
import { DeltaEncoder } from "../outgoing/delta_encoder.ts";
import { planPack } from "../outgoing/plan.ts";
import { Pace } from "../pace.ts";
import type { Repository } from "../repository.ts";
import { parseTag } from "../tag.ts";
import { parseTree } from "../tree.ts";
import { NewPack } from "./new_pack.ts";
import { PackFile } from "./pack_file.ts";
import { heldBytes } from "./stored_bytes.ts";

const base = made("blob", noise(300, 1));
const edited = made("blob", concat([base.bytes.subarray(100), noise(9, 2), base.bytes]));
const delta = new DeltaEncoder(base.bytes).encode(edited.bytes, Infinity)!;
const baseEntry = entryOf({ type: "blob", size: 300 }, base.bytes);
const onBase = (delta: Uint8Array) =>
  entryOf({ type: "ofs-delta", size: delta.length, distance: baseEntry.length }, delta);
const tree = treeOf(["100644 .gitmodules", base.id], ["100755 a", edited.id], [
  "160000 b",
  base.id,
]);
const commit = commitOf(tree.id, "1".repeat(40));
const tag = made("tag", `object ${commit.id}\ntype commit\ntag v1\ntagger ${SOMEONE}\n\nfirst\n`);
const PACKS = [
  packOf(commit, tag, tree, baseEntry, onBase(delta)),
  packOf(deltaEntry(base, edited), base),
];

/** Small packs stay in memory, so the folder is only ever looked in. */
const database = new ObjectDatabase(`${import.meta.dirname}/none`, SHA1);
const repo = { hash: SHA1, database, objects: database } as unknown as Repository;

/** Whatever is taken in must read back under its id, and through the ordinary parsers. */
async function ingestAndRead(pack: Uint8Array) {
  using quarantine = new Quarantine(repo);
  await ingestPack(quarantine, [pack]);
  for (const id of quarantine.packs().flatMap((pack) => pack.list())) {
    assert.doesNotThrow(() => {
      const { type, bytes } = quarantine.read(id);
      assert.equal(hashObject(SHA1, type, bytes), id);
      if (type === "tree") parseTree(bytes, SHA1);
      if (type === "commit") parseCommit(bytes);
      if (type === "tag") parseTag(bytes);
    });
  }
}

function readAll(data: Uint8Array, index: Uint8Array) {
  const files = { data: heldBytes(data), index: heldBytes(index), modified: 0 };
  const pack = new PackFile("pack", SHA1, files);
  const ids = pack.list();
  for (const id of ids) [pack.header(id), pack.find(id)];
  const table = new IdTable(SHA1);
  return new Pace().run(planPack(table, [...new Set(ids.map((id) => table.add(id)))], [pack]));
}

async function indexOf(data: Uint8Array) {
  using pack = new NewPack(database.packFolder, SHA1);
  pack.data.append(data);
  await indexPack(pack);
  return pack.index();
}

const index = await indexOf(PACKS[0]);

fuzz(
  "incoming packs",
  () => PACKS.map((pack) => pack.subarray(0, -20)),
  (body) => ingestAndRead(sealed(body)),
);
fuzz("deltas", () => [delta], (delta) => ingestAndRead(packOf(baseEntry, onBase(delta))));
for (const { type, bytes } of [tree, commit, tag] as GitObject[]) {
  fuzz(`${type} objects`, () => [bytes], (bytes) => ingestAndRead(packOf({ type, bytes })));
}
fuzz("stored packs", () => [PACKS[0]], (data) => readAll(data, index));
fuzz("pack indexes", () => [index], (index) => readAll(PACKS[0], index));
