import { parseCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import type { Quarantine } from "../objects/quarantine.ts";
import { Pace } from "../pace.ts";
import { parseTag } from "../tag.ts";
import { parseTree, SUBMODULE_MODE } from "../tree.ts";

/** Drops from a quarantine whatever these tips do not reach, so that it is never admitted. */
export async function trimQuarantine(quarantine: Quarantine, tips: readonly Oid[]): Promise<void> {
  const accepted = new Set(tips);
  if (quarantine.roots()?.every((root) => accepted.has(root))) return;
  const pace = new Pace();
  const kept = await pace.run(reachedWithin(quarantine, accepted));
  const packs = quarantine.packs();
  const packed = [...kept].filter((id) => packs.some((pack) => pack.has(id)));
  if (packed.length === 0) return quarantine.narrow(kept);

  const { copyObjects } = await import("../outgoing/write_pack.ts");
  const pack = await copyObjects({ ...quarantine.repo, objects: quarantine }, packed, packs);
  quarantine.narrow(kept, { pack, roots: tips, closed: false });
}

function* reachedWithin(quarantine: Quarantine, tips: Iterable<Oid>): Generator<void, Set<Oid>> {
  const reached = new Set([...tips].filter((id) => quarantine.holds(id)));
  for (const id of reached) {
    if (quarantine.header(id)?.type === "blob") continue;
    for (const link of linksOf(quarantine, id)) if (quarantine.holds(link)) reached.add(link);
    yield;
  }
  return reached;
}

function linksOf(quarantine: Quarantine, id: Oid): readonly Oid[] {
  const { type, bytes } = quarantine.read(id);
  if (type === "tag") return [parseTag(bytes, id).object];
  if (type === "commit") {
    const { tree, parents } = parseCommit(bytes, id);
    return [tree, ...parents];
  }
  const entries = parseTree(bytes, quarantine.hash, id);
  return entries.filter(({ mode }) => mode !== SUBMODULE_MODE).map((entry) => entry.id);
}
