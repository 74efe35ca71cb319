import type { Oid } from "../git/hash.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import type { Catalog } from "./catalog.ts";
import { readPosition, writePosition } from "./position.ts";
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
): void {
  const position = readPosition(repo, catalog);
  const nodes = points.map(({ id }): RefUpdate => (
    { name: nodeRef(id), from: repo.refs.get(nodeRef(id)), to: id }
  ));
  // The branch goes first: it reaches every Point, should a crash come between two renames.
  const head = move ? [{ name: headRef(move.branch), from: move.from, to: move.to }] : [];
  repo.refs.update([...head, ...nodes]);
  catalog.store.add(points);
  if (move?.branch === position.branch && (move.follow || !position.chosen)) {
    writePosition(repo, { branch: move.branch, parents: [move.to], chosen: false });
  }
}
