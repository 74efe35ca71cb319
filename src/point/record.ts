import type { Oid } from "../git/hash.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import type { Catalog } from "./catalog.ts";
import { type Position, readPosition, writePosition } from "./position.ts";
import type { Point } from "./read.ts";
import { headRef, nodeRef } from "./refs.ts";

/** A Point Branch going forward. */
export interface BranchMove {
  readonly branch: string;
  readonly from: Oid | null;
  readonly to: Oid;
}

/**
 * Makes written Points count: their node refs and the branch change in one transaction. If that is
 * the current branch, the worktree's position goes with it, unless it was elsewhere by choice.
 */
export function recordPoints(
  repo: Repository,
  catalog: Catalog,
  points: readonly Point[],
  move?: BranchMove & { readonly follow?: boolean },
  position: Position = readPosition(repo, catalog),
): void {
  // The branch goes first, as it reaches every Point. Should a crash come between the two renames,
  // the old tip gets its node ref the next time.
  const nodes = missingNodes(repo, [
    ...points.map(({ id }) => id),
    ...move?.from ? [move.from] : [],
  ]);
  const head = move ? [{ name: headRef(move.branch), from: move.from, to: move.to }] : [];
  repo.refs.update([...head, ...nodes]);
  catalog.store.add(points, nodes.map(({ to }) => to!));
  if (move?.branch === position.branch && (move.follow || !position.chosen)) {
    writePosition(repo, { branch: move.branch, parents: [move.to], chosen: false });
  }
}

/** The updates that give node refs to those of some Points that have none. */
export function missingNodes(repo: Repository, ids: readonly Oid[]): RefUpdate[] {
  return ids.filter((id) => !repo.refs.get(nodeRef(id)))
    .map((id) => ({ name: nodeRef(id), from: null, to: id }));
}
