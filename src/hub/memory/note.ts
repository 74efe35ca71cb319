import { encode } from "../../bytes.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { RefConflict } from "../../git/refs/store.ts";
import { readTree, writeFiles } from "../../git/tree.ts";
import { walkCommits } from "../../git/walk.ts";
import type { Hub } from "../hub.ts";
import { MEMORY_REF } from "../names.ts";
import { byHub } from "../write.ts";
import type { Memory } from "./distill.ts";

/** Distills the memory and keeps it as a note on the genesis commit, for stock git to show. */
export async function writeNote(hub: Hub): Promise<Memory> {
  return (await replaceNote(hub, { keepHistory: true })).memory;
}

/** Writes the note again without its history, if there is one. Gives the blobs that it held. */
export async function rewriteNote(hub: Hub): Promise<Oid[]> {
  if (hub.repo.refs.get(MEMORY_REF) === null) return [];
  const { objects } = hub.repo;
  const { from, tree } = await replaceNote(hub, { keepHistory: false });
  const trees = new Set(walkCommits(hub.repo, from ? [from] : []).map((commit) => commit.tree));
  trees.delete(tree);
  return [...trees].flatMap((old) => readTree(objects, old).map(({ id }) => id));
}

async function replaceNote(
  hub: Hub,
  { keepHistory }: { keepHistory: boolean },
): Promise<{ memory: Memory; from: Oid | null; tree: Oid }> {
  const { objects, refs } = hub.repo;
  const { genesis } = await hub.requireTrust();
  while (true) {
    const from = refs.get(MEMORY_REF);
    const memory = await hub.memory();
    const tree = writeFiles(objects, { [genesis]: encode(memory.text) });
    const parents = keepHistory && from !== null ? [from] : [];
    if (parents.length > 0 && readCommit(objects, parents[0]).tree === tree) {
      return { memory, from, tree };
    }
    const message = "memory\n";
    const to = writeCommit(objects, { tree, parents, ...byHub(hub.context.now()), message });
    try {
      refs.update([{ name: MEMORY_REF, from, to }]);
      return { memory, from, tree };
    } catch (error) {
      if (!(error instanceof RefConflict)) throw error;
    }
  }
}
