import { misuse } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { isRefName, trackingRef } from "../git/refs/name.ts";
import type { Ref } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";

const NAMESPACE = "point-context/v1/";

/** Every Point ref starts with this, here and on any remote. */
export const POINT_REFS = `refs/heads/${NAMESPACE}`;
export const NODE_REFS = `${POINT_REFS}nodes/`;
const HEAD_REFS = `${POINT_REFS}heads/`;

/** The Point Branch that holds the accepted context. */
export const DEFAULT_BRANCH = "master";

/** A Point's immutable address, or a Point Branch. */
export type PointRef =
  | { readonly kind: "node"; readonly id: Oid }
  | { readonly kind: "head"; readonly branch: string };

/** What a full ref name means, if it is a Point ref. */
export function parsePointRef(name: string): PointRef | undefined {
  if (name.startsWith(HEAD_REFS)) return { kind: "head", branch: name.slice(HEAD_REFS.length) };
  if (name.startsWith(NODE_REFS)) return { kind: "node", id: name.slice(NODE_REFS.length) };
}

export function nodeRef(id: Oid): string {
  return NODE_REFS + id;
}

export function headRef(branch: string): string {
  return HEAD_REFS + branch;
}

/** The Point Branches. */
export function listHeads(repo: Repository): Ref[] {
  return repo.refs.list(HEAD_REFS);
}

/** The Point Branches, and what this clone last saw of every remote's Point refs. */
export function listTips(repo: Repository): Ref[] {
  const fetched = repo.config.subsections("remote")
    .flatMap((remote) => repo.refs.list(trackingRef(remote, POINT_REFS)));
  return [...listHeads(repo), ...fetched];
}

/** A ref as people name it: `master`, or `origin/master`. */
export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "").replace(`${NAMESPACE}heads/`, "");
}

/** Throws unless a Point Branch may have this name. */
export function checkBranchName(branch: string): void {
  if (isRefName(headRef(branch)) && !branch.startsWith("-")) return;
  throw misuse(
    `${JSON.stringify(branch)} is not a valid Point Branch name`,
    "use a name that git would accept for a branch, such as retry/bounded",
  );
}
