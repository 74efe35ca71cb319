/**
 * Stock git accepts a missing object only if a tree in a `.promisor` pack names it and some remote
 * is a promisor. It then skips that tree when it repacks, so the tree's other blobs must be in that
 * pack too. The commit must not be: git would skip its ancestors as well, and prune them.
 */
import { readText, stat } from "../../files.ts";
import { editConfig } from "../config/edit.ts";
import type { Oid } from "../hash.ts";
import { copyObjects } from "../outgoing/write_pack.ts";
import { lockPacks, ownPacks, removePacks } from "../pack/pack_folder.ts";
import type { Repository } from "../repository.ts";
import { readTree } from "../tree.ts";

/** The remote that stands for what was erased. It has no URL, so nothing is ever fetched from it. */
const PROMISOR_REMOTE = "waymark-redacted";
const MARKER = "trees of records that Waymark has redacted\n";

/** Makes stock git accept that these flat trees lack blobs: those in `doomed`, or gone already. */
export async function promiseTrees(
  repo: Repository,
  trees: readonly Oid[],
  doomed: ReadonlySet<Oid>,
): Promise<void> {
  if (trees.length === 0) return;
  const { database } = repo;
  const isGone = (id: Oid): boolean => doomed.has(id) || !database.has(id);
  const promised = ownPacks(repo).filter(({ stem }) => stat(`${stem}.promisor`));
  const { promised: kept = [], unpromised = [] } = Object.groupBy(
    trees,
    (tree) => promised.some((pack) => pack.has(tree)) ? "promised" : "unpromised",
  );
  const lacking = unpromised.filter((tree) =>
    readTree(database, tree).some(({ id }) => isGone(id))
  );
  // A copy of the repository has the pack, but may not have the settings.
  if (kept.length + lacking.length > 0) addPromisorRemote(repo);
  if (lacking.length === 0) return;

  using locked = await lockPacks(repo, "copying");
  const ours = locked.packs.filter(({ stem }) => readText(`${stem}.promisor`) === MARKER);
  const ids = [
    ...ours.flatMap((pack) => pack.list()),
    ...lacking.flatMap((tree) => [tree, ...readTree(database, tree).map(({ id }) => id)]),
  ];
  using pack = await copyObjects(repo, ids.filter((id) => !isGone(id)), ours);
  pack.install("pack", { promisor: MARKER });
  removePacks(repo, ours);
  database.refresh();
}

function addPromisorRemote(repo: Repository): void {
  if (repo.config.boolean(`remote.${PROMISOR_REMOTE}.promisor`)) return;
  editConfig(repo, {
    // A bitmap needs every object in one pack, and git's `gc` of a bare repository fails without.
    "repack.writeBitmaps": () => ["false"],
    [`remote.${PROMISOR_REMOTE}.promisor`]: () => ["true"],
    [`remote.${PROMISOR_REMOTE}.skipFetchAll`]: () => ["true"],
  });
}
