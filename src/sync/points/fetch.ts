import type { Context } from "../../context.ts";
import { failure, type WaymarkError } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import { keepNewPacks } from "../../git/pack/keep.ts";
import { trackingRef } from "../../git/refs/name.ts";
import type { Ref, RefUpdate } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import { type Catalog, lockCatalog, openCatalog } from "../../point/catalog.ts";
import { listTips, NODE_REFS, nodeRef, parsePointRef, POINT_REFS } from "../../point/refs.ts";
import { eraseReplaced, moveRefs } from "../../point/redaction/apply.ts";
import { rewrite } from "../../point/redaction/rewrite.ts";
import type { Remote } from "../../transport/remote.ts";
import type { Transport } from "../../transport/transport.ts";

/** A remote, and the way to it. */
export interface Link {
  readonly repo: Repository;
  readonly context: Context;
  readonly remote: Remote;
  readonly transport: Transport;
}

export interface Fetched {
  /** The remote's refs as it listed them, by its own names. */
  readonly listed: ReadonlyMap<string, Oid>;
  /** How many Points got a node ref here. */
  readonly added: number;
  /** How many Points here gave way to redacted versions. */
  readonly redacted: number;
  /** The remote's Point refs that lead to something other than sound Points. They are left out. */
  readonly faults: ReadonlyMap<string, WaymarkError>;
  /** Those of them that lead to a false redaction, each with the Point here that it would alter. */
  readonly disputes: ReadonlyMap<string, Oid>;
}

/**
 * Brings a remote's Points, records its tips, and applies the redactions of both sides. No Point
 * Branch here moves, except to a redacted version of its own tip. `prefix` is what to list.
 */
export async function fetchPoints(link: Link, prefix: string = POINT_REFS): Promise<Fetched> {
  const { repo, transport } = link;
  const listed = await transport.listRefs([prefix]);
  const refs = [...listed].map(([name, id]) => ({ name, id }))
    .filter(({ name }) => parsePointRef(name));
  const { wants, haves } = negotiate(repo, refs);
  using _kept = keepNewPacks(repo);
  await transport.fetch(wants, { haves, complete: true });

  const fetched = record(link, refs);
  using catalog = openCatalog(repo);
  await eraseReplaced(repo, catalog);
  return { listed, ...fetched };
}

/** Records what a remote's Point refs now are. A URL that stands in for a remote has no record. */
export function track({ repo, remote }: Link, values: ReadonlyMap<string, Oid | null>): void {
  if (!repo.config.subsections("remote").includes(remote.name)) return;
  const updates = [...values].map(([ref, to]): RefUpdate => {
    const name = trackingRef(remote.name, ref);
    return { name, from: repo.refs.get(name), to };
  }).filter(({ from, to }) => from !== to);
  // Apart, as a branch `a` may have given way to `a/b`.
  repo.refs.update(updates.filter(({ to }) => to === null));
  repo.refs.update(updates.filter(({ to }) => to !== null));
}

function negotiate(repo: Repository, refs: readonly Ref[]): { wants: Ref[]; haves: Oid[] } {
  using catalog = openCatalog(repo);
  const tips = new Set(listTips(repo).map(({ id }) => id));
  return {
    wants: refs.filter(({ id }) => !catalog.has(id)),
    haves: [...tips].filter((id) => catalog.has(id)),
  };
}

function record(link: Link, refs: readonly Ref[]): Omit<Fetched, "listed"> {
  const { repo, remote } = link;
  using catalog = lockCatalog(repo);
  const unsound = catalog.store.learn(refs.map(({ id }) => id));
  const { replaced, forged } = rewrite(repo, catalog);
  const disputes = new Map(refs.flatMap(({ name, id }) => {
    const altered = forged.get(id);
    return altered ? [[name, replaced.get(altered) ?? altered] as const] : [];
  }));
  const faults = new Map(refs.flatMap((ref) => {
    const fault = unsound.get(ref.id) ?? misplacement(ref) ?? forgery(disputes.get(ref.name));
    return fault ? [[ref.name, fault] as const] : [];
  }));
  const sound = refs.filter(({ name }) => !faults.has(name));

  const prefix = trackingRef(remote.name, POINT_REFS);
  const values = new Map<string, Oid | null>(
    repo.refs.list(prefix).map(({ name }) => [POINT_REFS + name.slice(prefix.length), null]),
  );
  for (const { name, id } of sound) values.set(name, id);
  track(link, values);
  const added = addNodes(repo, catalog, sound.map(({ id }) => id));

  moveRefs(repo, catalog, replaced);
  const lost = replaced.keys().filter((id) => !added.has(id)).toArray();
  if (lost.length > 0) {
    link.context.warn(
      `a redaction on ${link.transport.name} replaces ${lost.length} of the Points here, and ` +
        `erases the old copies; the first is now ${short(replaced.get(lost[0])!)}`,
    );
  }
  return {
    added: added.values().filter((id) => !replaced.has(id)).toArray().length,
    redacted: lost.length,
    faults,
    disputes,
  };
}

function misplacement({ name, id }: Ref): WaymarkError | undefined {
  if (!name.startsWith(NODE_REFS) || name === nodeRef(id)) return undefined;
  return failure("it leads to a Point other than the one that it names");
}

function forgery(altered: Oid | undefined): WaymarkError | undefined {
  if (altered === undefined) return undefined;
  const claim = `it claims to redact Point ${short(altered)}`;
  return failure(`${claim}, but adds to it or changes it; the copy here is kept`);
}

function addNodes(repo: Repository, catalog: Catalog, tips: readonly Oid[]): Set<Oid> {
  const present = new Set(repo.refs.list(NODE_REFS).map(({ name }) => name));
  const missing = catalog.lineage(tips).filter((id) => !present.has(nodeRef(id))).toArray();
  repo.refs.update(missing.map((id) => ({ name: nodeRef(id), from: null, to: id })));
  return new Set(missing);
}
