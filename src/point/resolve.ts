import { misuse, notFound } from "../errors.ts";
import { type Oid, short } from "../git/hash.ts";
import { trackingRef } from "../git/refs/name.ts";
import type { Repository } from "../git/repository.ts";
import { findRevision } from "../git/revision.ts";
import type { Catalog } from "./catalog.ts";
import { fetchedTip } from "./position.ts";
import type { PointSummary } from "./read.ts";
import { headRef } from "./refs.ts";

/** The Point that a Point Branch, `<remote>/<branch>`, or the start of an id names. */
export function resolvePoint(repo: Repository, catalog: Catalog, name: string): PointSummary {
  const id = findPointId(repo, catalog, name);
  if (id) return catalog.require(id);
  throw notFound(
    `there is no Point or Point Branch named ${JSON.stringify(name)}`,
    "`point log --all` lists what is here, and `point fetch` gets what others pushed",
  );
}

function findPointId(repo: Repository, catalog: Catalog, name: string): Oid | undefined {
  return branchTip(repo, name) ?? fetchedTip(repo, catalog, name) ?? withPrefix(catalog, name) ??
    ancestorNamed(repo, catalog, name) ?? findRevision(repo, name);
}

function branchTip(repo: Repository, name: string): Oid | undefined {
  const tracking = repo.config.subsections("remote")
    .filter((remote) => name.startsWith(`${remote}/`))
    .map((remote) => trackingRef(remote, headRef(name.slice(remote.length + 1))));
  return [headRef(name), ...tracking].map((ref) => repo.refs.get(ref)).find(Boolean) ?? undefined;
}

function withPrefix(catalog: Catalog, name: string): Oid | undefined {
  const [, prefix] = /^(?:sha1:|sha256:)?([0-9a-f]+)$/.exec(name.toLowerCase()) ?? [];
  const ids = prefix ? catalog.withPrefix(prefix) : [];
  if (ids.includes(prefix)) return prefix;
  if (ids.length <= 1) return ids[0];
  throw misuse(
    `${prefix} is the start of several Points: ${ids.slice(0, 5).map(short).join(", ")}`,
    "type more of the id",
  );
}

/** `master~2` and `master^2`, as in git. */
function ancestorNamed(repo: Repository, catalog: Catalog, name: string): Oid | undefined {
  const [, base, steps] = /^([^~^]+)([~^][~^\d]*)$/.exec(name) ?? [];
  const id = base && findPointId(repo, catalog, base);
  return id ? findRevision(repo, id + steps) : undefined;
}
