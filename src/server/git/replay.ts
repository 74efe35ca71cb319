/**
 * Clones are mostly the same as the last one. So the recipe of each is kept: the spans of stored
 * packs that made it, the few bytes between them, and its checksum. No copy of the pack is made,
 * and a recipe is void once any object in it has moved or been erased.
 */
import { LRUCache } from "lru-cache";
import type { Oid } from "../../git/hash.ts";
import type { Piece } from "../../git/pack/entries.ts";
import type { PackFile } from "../../git/pack/pack_file.ts";
import type { Planned } from "../../git/pack/plan.ts";
import type { Repository } from "../../git/repository.ts";
import { MAX_ONE_REPLAY_BYTES, MAX_REPLAY_BYTES } from "./limits.ts";

/** What a span or an id costs to remember. */
const ITEM_BYTES = 100;

export interface Recipe {
  readonly count: number;
  readonly pieces: Piece[];
  /** Where its copied objects came from, and the ids of the others. */
  readonly packs: ReadonlySet<PackFile>;
  readonly rewritten: readonly Oid[];
  bytes: number;
}

const recipes = new LRUCache<string, Recipe>({
  maxSize: MAX_REPLAY_BYTES,
  sizeCalculation: ({ bytes }, key) => bytes + key.length,
});

/** The recipe kept under this key, if the repository with these packs can still follow it. */
export function findRecipe(
  repo: Repository,
  packs: readonly PackFile[],
  key: string,
): Recipe | undefined {
  const recipe = recipes.get(repo.gitDir + key);
  const isValid = recipe?.packs.isSubsetOf(new Set(packs)) &&
    recipe.rewritten.every((id) => repo.objects.has(id));
  if (isValid) return recipe;
  recipes.delete(repo.gitDir + key);
}

/** Takes down a pack's pieces as they are sent. `keep` is for once all of them have been. */
export function recordRecipe(
  repo: Repository,
  plan: readonly Planned[],
  key: string,
): { onPiece(piece: Piece): void; keep(): void } {
  const packs = new Set<PackFile>();
  const rewritten: Oid[] = [];
  for (const { id, stored } of plan) {
    if (stored) packs.add(stored.pack);
    else rewritten.push(id);
  }
  const bytes = ITEM_BYTES * rewritten.length;
  const recipe: Recipe = { count: plan.length, pieces: [], packs, rewritten, bytes };
  return {
    onPiece(piece): void {
      recipe.bytes += piece instanceof Uint8Array ? piece.buffer.byteLength : ITEM_BYTES;
      if (recipe.bytes <= MAX_ONE_REPLAY_BYTES) recipe.pieces.push(piece);
    },
    keep(): void {
      if (recipe.bytes <= MAX_ONE_REPLAY_BYTES) recipes.set(repo.gitDir + key, recipe);
    },
  };
}
