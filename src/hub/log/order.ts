import type { Oid } from "../../git/hash.ts";

/** A commit of a log. */
export interface Node {
  readonly commit: Oid;
  readonly parents: readonly Oid[];
}

/**
 * The fold order: parents first, and among commits whose parents are all done, the smallest id.
 * Parents that are not among the nodes are passed over.
 */
export function causalOrder<T extends Node>(nodes: ReadonlyMap<Oid, T>): T[] {
  const children = new Map<Oid, T[]>();
  const unmet = new Map<T, number>();
  /** Sorted with the smallest id last. */
  const ready: T[] = [];
  function release(node: T): void {
    ready.splice(ready.findLastIndex((other) => other.commit > node.commit) + 1, 0, node);
  }

  for (const node of nodes.values()) {
    const parents = node.parents.filter((parent) => nodes.has(parent));
    unmet.set(node, parents.length);
    if (parents.length === 0) release(node);
    for (const parent of parents) children.getOrInsert(parent, []).push(node);
  }

  const order: T[] = [];
  for (let node = ready.pop(); node !== undefined; node = ready.pop()) {
    order.push(node);
    for (const child of children.get(node.commit) ?? []) {
      const left = unmet.get(child)! - 1;
      unmet.set(child, left);
      if (left === 0) release(child);
    }
  }
  return order;
}

/** Who descends from whom, in one log. */
export interface Ancestry {
  has(commit: Oid): boolean;
  /** Whether `ancestor` is `commit` itself or one of its ancestors. */
  reaches(commit: Oid, ancestor: Oid): boolean;
}

/** The ancestry of nodes that are given parents first. */
export function ancestryOf(order: readonly Node[]): Ancestry {
  const positions = new Map(order.map((node, position) => [node.commit, position]));
  const isChain = order.every((node, position) =>
    position === 0 || node.parents.includes(order[position - 1].commit)
  );
  /** For each node, one bit for each position that it reaches. A chain needs none. */
  const reached: bigint[] = [];
  for (const [position, node] of isChain ? [] : order.entries()) {
    let bits = 1n << BigInt(position);
    for (const parent of node.parents) bits |= reached[positions.get(parent) ?? -1] ?? 0n;
    reached.push(bits);
  }
  return {
    has: (commit) => positions.has(commit),
    reaches(commit, ancestor) {
      const from = positions.get(commit);
      const to = positions.get(ancestor);
      if (from === undefined || to === undefined || to > from) return false;
      return isChain || BigInt.asUintN(1, reached[from] >> BigInt(to)) === 1n;
    },
  };
}
