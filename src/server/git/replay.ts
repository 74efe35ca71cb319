/**
 * Clones are mostly the same as the last one. So the recipe of each is kept: the spans of stored
 * packs that made it, the few bytes between them, and its checksum. No copy of the pack is made,
 * and a recipe is void once any object in it has moved or been erased.
 */
import { LRUCache } from "lru-cache";
import type { Oid } from "../../git/hash.ts";
import type { Piece } from "../../git/outgoing/entries.ts";
import type { Plan } from "../../git/outgoing/plan.ts";
import { sealedPieces } from "../../git/outgoing/stream_pack.ts";
import type { PackFile } from "../../git/pack/pack_file.ts";
import type { Repository } from "../../git/repository.ts";
import { MAX_ONE_REPLAY_BYTES, MAX_REPLAY_BYTES, MAX_REPLAYS } from "./limits.ts";

/** What a span or an id costs to remember. */
const ITEM_BYTES = 100;

export interface Recipe {
  readonly count: number;
  readonly pieces: readonly Piece[];
  /** Where its copied objects came from, and the ids of the others. */
  readonly packs: ReadonlySet<PackFile>;
  readonly rewritten: readonly Oid[];
  readonly bytes: number;
}

/** A clone, and how to plan it from the packs that its request holds open. */
export interface Clone {
  readonly key: string;
  readonly packs: readonly PackFile[];
  readonly offsetDeltas: boolean;
  plan(): Promise<Plan>;
}

const recipes = new LRUCache<string, Recipe>({
  max: MAX_REPLAYS,
  maxSize: MAX_REPLAY_BYTES,
  sizeCalculation: ({ bytes }, key) => bytes + key.length,
});
const inTheMaking = new Map<string, Promise<unknown>>();

/**
 * The recipe of a clone, unless that would be too large to keep. It is made at the server's pace, so
 * a crowd of clones shares the work, and a slow one holds little memory.
 */
export async function recipeFor(repo: Repository, clone: Clone): Promise<Recipe | undefined> {
  const key = repo.gitDir + clone.key;
  await inTheMaking.get(key);
  const kept = recipes.get(key);
  const isValid = kept?.packs.isSubsetOf(new Set(clone.packs)) &&
    kept.rewritten.every((id) => repo.objects.has(id));
  if (isValid) return kept;

  // A void recipe would keep the index of each of its packs in memory.
  for (const [other, { packs }] of [...recipes]) {
    if (packs.values().some((pack) => !pack.isOpen())) recipes.delete(other);
  }
  const making = makeRecipe(repo, clone).then((recipe) => {
    recipes.set(key, recipe);
    return recipe;
  });
  inTheMaking.set(key, making.catch(() => {}).then(() => inTheMaking.delete(key)));
  return await making;
}

async function makeRecipe(repo: Repository, clone: Clone): Promise<Recipe | undefined> {
  const plan = await clone.plan();
  const { packs, rewritten } = plan.needs();
  const pieces: Piece[] = [];
  let bytes = ITEM_BYTES * (1 + rewritten.length);
  for await (const piece of sealedPieces(repo.objects, plan, clone)) {
    pieces.push(piece);
    bytes += piece instanceof Uint8Array ? piece.buffer.byteLength : ITEM_BYTES;
    if (bytes > MAX_ONE_REPLAY_BYTES) return undefined;
  }
  return { count: plan.size, pieces, packs, rewritten, bytes };
}
