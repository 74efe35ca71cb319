import type { Oid } from "../../git/hash.ts";
import { trackingRef } from "../../git/refs/name.ts";
import type { Repository } from "../../git/repository.ts";
import { type Catalog, openCatalog } from "../../point/catalog.ts";
import { listWaiting } from "../../point/conversation.ts";
import { pointHookStatus } from "../../point/hooks/post_commit.ts";
import { listCaptures, STAGES } from "../../point/pending.ts";
import { readPosition } from "../../point/position.ts";
import { headRef } from "../../point/refs.ts";
import type { Scope } from "./scope.ts";

/** The current Point Branch on one remote, as last fetched. */
export interface RemoteStanding {
  readonly remote: string;
  readonly tip: Oid;
  /** How many Points only this clone's branch has, and only the remote's. */
  readonly ahead: number;
  readonly behind: number;
}

export interface PointStatus {
  readonly branch: string;
  readonly tip: Oid | null;
  /** The active parents. */
  readonly parents: readonly { readonly id: Oid; readonly title: string }[];
  readonly remotes: readonly RemoteStanding[];
  /** Conversations with events that no Point holds yet. */
  readonly waiting: readonly { agent: string; session: string; events: number }[];
  /** Captures that wait for their commit, or that were passed over by another. */
  readonly pending: readonly { session: string; head: Oid | null; tree: Oid; unmatched: boolean }[];
  readonly hook: string;
}

/** Where this worktree stands, and what is not saved or not pushed. */
export function pointStatus({ repo }: Scope): PointStatus {
  using catalog = openCatalog(repo);
  const { branch, parents } = readPosition(repo, catalog);
  const tip = repo.refs.get(headRef(branch));
  return {
    branch,
    tip: tip && catalog.require(tip).id,
    parents: parents.map((id) => ({ id, title: catalog.require(id).manifest.title })),
    remotes: standings(repo, catalog, branch, tip),
    waiting: listWaiting(repo)
      .map(({ agent, session, waiting }) => ({ agent, session, events: waiting.events })),
    pending: STAGES.flatMap((stage) =>
      listCaptures(repo, stage).map(({ after, head, tree }) => (
        { session: after.session, head, tree, unmatched: stage === "unmatched" }
      ))
    ),
    hook: pointHookStatus(repo).state,
  };
}

function standings(
  repo: Repository,
  catalog: Catalog,
  branch: string,
  ours: Oid | null,
): RemoteStanding[] {
  return repo.config.subsections("remote").flatMap((remote) => {
    const tip = repo.refs.get(trackingRef(remote, headRef(branch)));
    if (!tip || !catalog.has(tip)) return [];
    if (tip === ours) return { remote, tip, ahead: 0, behind: 0 };
    const here = new Set(catalog.lineage(ours ? [ours] : []));
    const there = new Set(catalog.lineage([tip]));
    return { remote, tip, ahead: here.difference(there).size, behind: there.difference(here).size };
  });
}
